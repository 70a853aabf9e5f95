"""Options of the search, browsing and lookup commands."""

from typing import Any

import click

from recall_lib.cli import options

POSITIVE = click.IntRange(min=1)
since = click.option("--since", metavar="AGE|DATE", help="Only from then on: 12h, 7d, 4w or 2026-02-01.")
full = click.option("--full", is_flag=True, help="Cut nothing short.")


def paged(limit: int) -> options.Decorator[Any]:
    return options.together(
        click.option("--limit", type=POSITIVE, default=limit, metavar="N", help=f"Show at most N. Default: {limit}."),
        click.option("--offset", type=click.IntRange(min=0), default=0, metavar="N", help="Skip the first N."),
        options.as_json,
        options.sources,
    )
