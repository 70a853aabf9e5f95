"""`recall search`."""

import sqlite3
from typing import Any

import click

from recall_lib import dates
from recall_lib.cli import output, searching
from recall_lib.cli.syncing import synced
from recall_lib.errors import Notice
from recall_lib.search import listing, results
from recall_lib.search.lexical import Limits
from recall_lib.search.query import parse_query
from recall_lib.settings import load_settings


class _AnyText(click.Command):
    """A query may look like an option, as `--no-verify` does. Beside a query, such a word is a mistyped option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {
            name: param for param in self.get_params(ctx) if isinstance(param, click.Option) for name in param.opts
        }
        loose, at = [], 0
        while at < len(args):
            option = known.get(args[at].partition("=")[0])
            loose += [] if option else [at]
            at += 2 if option and not option.is_flag and "=" not in args[at] else 1
        if len(loose) == 1 and at == len(args):
            args = [*args[: loose[0]], *args[loose[0] + 1 :], "--", args[loose[0]]]
        return super().parse_args(ctx, args)


@click.command(cls=_AnyText)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--session", metavar="ID", help="Search only this session.")
@searching.since
@click.option("--fts", is_flag=True, help="Rank by words alone, even if there is a model.")
@click.option("--vector", is_flag=True, help="Rank by meaning alone. Needs `recall model download`.")
@searching.paged(10)
def search(
    words: tuple[str, ...],
    session: str | None,
    since: str | None,
    fts: bool,
    vector: bool,
    limit: int,
    offset: int,
    as_json: bool,
    no_sync: bool,
    **flags: Any,
) -> None:
    """Find the turns of past sessions that are about something.

    QUERY is any text: words, a whole question, an identifier or an error message. A query that is all in double
    quotes finds only that phrase.

    \b
    Examples:
      recall search why did we drop the redis cache
      recall search parseHeader --since 4w --json
      recall search '"connection reset by peer"'
    """
    if fts and vector:
        raise click.UsageError("--fts and --vector exclude each other. Give one, or neither to use both.")
    settings, query = load_settings(**flags), parse_query(" ".join(words))
    start = dates.parse_since(since) if since is not None else 0
    notices: list[Notice] = []

    def work(index: sqlite3.Connection) -> dict[str, Any]:
        limits = Limits(None if session is None else searching.indexed_session(db, index, settings, session), start)
        mode = "lexical" if fts else "vector" if vector else None
        return results.search(index, settings, query, results.Page(offset, limit), limits, mode, notices)

    with synced(settings, no_sync) as db:
        found = searching.indexed(db, settings, work)
        output.warn(notices)
        short, hits = searching.short_ids(db), found["results"]
        remarks = [listing.position(found, len(hits), "turn") if found["total"] else "No turn matches."]
        if hits:
            agent = f" --agent {hits[0]['agent']}" if hits[0]["agent"] else ""
            first = f"{short(hits[0]['session_id'])} --turn {hits[0]['turn']}{agent} --line {hits[0]['line']}"
            remarks.append(f"Read the first with `recall turns get {first}`.")
        searching.present(found, as_json, listing.hits(found, query, short), *remarks)
