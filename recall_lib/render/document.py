"""A small document model, so that one layout serves Markdown and the terminal. All its strings are plain text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Control characters drive a terminal, and direction overrides disguise text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Code(str):
    """A path or command."""

    __slots__ = ()


class Strong(str):
    __slots__ = ()


Text = str | Sequence[str]
"""A string, or pieces that are joined as they are."""


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    text: Text


class Bullets(NamedTuple):
    items: Sequence[Text]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Text]]
    align: str = ""
    """A letter for each column: l or r."""


Block = Heading | Paragraph | Bullets | Table


def pieces(text: Text) -> Sequence[str]:
    return [text] if isinstance(text, str) else text


def with_code(message: str) -> list[str]:
    """One of our own messages, whose `commands` stand in backticks."""
    parts = message.split("`")
    return [Code(part) if at % 2 else part for at, part in enumerate(parts)] if len(parts) % 2 else [message]


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey. Tabs and line ends stay."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub(r"[\n\t\u2028\u2029]+", " ", printable(text))


def shorten(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
