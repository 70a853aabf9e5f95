"""Reading text as people save it, and writing files that only their owner can read."""

import codecs
import os
import stat
from pathlib import Path

from recall_lib.errors import RecallError


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that a file's first bytes call for, if any."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and head[0] and head[2] and not head[1] and not head[3]:
        return "utf-16-le"
    if len(head) >= 4 and head[1] and head[3] and not head[0] and not head[2]:
        return "utf-16-be"
    return None


def decode_text(data: bytes) -> str:
    """Text with `\\n` line ends, from UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    if encoding := wide_encoding(data[:4]):
        text = data.decode(encoding, "replace")
    else:
        text = data.decode("utf-8", "replace")
        damaged = text.count("\ufffd")
        # One bad byte among good multi-byte characters is damage; nothing but bad bytes is another encoding.
        if damaged and damaged * 2 > sum(not char.isascii() for char in text) and b"\xef\xbf\xbd" not in data:
            text = data.decode("cp1252", "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A regular file of at most `limit` bytes, decoded; a RecallError names what is wrong with any other."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RecallError(f"{path} is not a file. Name a text file.")
        if status.st_size > limit:
            raise RecallError(f"{path} has {status.st_size:,} bytes, past the limit of {limit:,}. Split it.")
        return decode_text(path.read_bytes())
    except FileNotFoundError:
        raise RecallError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise RecallError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None


def private_folder(path: Path) -> Path:
    """Create the folder, and those missing above it, for the owner alone."""
    if not path.is_dir():
        if not path.parent.exists():
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a reader never sees half of it."""
    private_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            stream.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
