"""Glob patterns over `/` paths, with `**` and braces, which `fnmatch` lacks."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_CHOICES = 64


def glob_match(pattern: str, path: str) -> bool:
    return any(_match(parts, path.split("/")) for parts in _alternatives(pattern))


@lru_cache(maxsize=4096)
def _alternatives(pattern: str) -> list[list[str]]:
    done: list[list[str]] = []
    waiting = [pattern]
    while waiting and len(done) < _MAX_CHOICES:
        current = waiting.pop()
        if braces := _BRACES.search(current):
            waiting += [current[: braces.start()] + one + current[braces.end() :] for one in braces[1].split(",")]
        else:
            done.append(current.split("/"))
    return done


def _match(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
