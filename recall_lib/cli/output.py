"""Results go to standard output; warnings and progress go to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from recall_lib.errors import Notice
from recall_lib.render.document import Block, one_line

SCHEMA_VERSION = 1


def print_json(document: Mapping[str, Any]) -> None:
    print_json_text(json.dumps({"schema_version": SCHEMA_VERSION, **document}, indent=2, ensure_ascii=False))


def print_json_text(text: str) -> None:
    """On a terminal, JSON is kept to ASCII: its strings may hold characters that the terminal would obey or lack."""
    if sys.stdout.isatty() and not text.isascii():
        text = "".join(char if char.isascii() else json.dumps(char)[1:-1] for char in text)
    click.echo(text)


def show(blocks: Iterable[Block]) -> None:
    """A document: formatted on a terminal, Markdown anywhere else."""
    if sys.stdout.isatty():
        from recall_lib.render.terminal import print_document

        print_document(blocks)
    else:
        from recall_lib.render.markdown import to_markdown

        click.echo(to_markdown(blocks), nl=False)


def say(line: str) -> None:
    click.echo(one_line(line))


def tell(line: str) -> None:
    """A remark that is not the result."""
    click.echo(one_line(line), err=True)


def warn(notices: Iterable[Notice]) -> None:
    for notice in notices:
        tell(f"Warning: {notice.message}")


def save(path: str, text: str) -> Path:
    file = Path(path).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", errors="replace", newline="")
    return file
