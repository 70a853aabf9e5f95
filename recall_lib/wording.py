"""Small pieces of English that messages and reports share."""

import math
from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    """`1 entry`, `2,000 entries`."""
    if number != 1:
        noun = noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeou" else noun + "s"
    return f"{number:,} {noun}"


def some(items: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    rest = len(items) - most
    return ", ".join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def percent(rate: float | None) -> str:
    """Never rounds to 0% or 100% what is not."""
    if rate is None:
        return "–"
    if 0 < rate < 0.001 or 0.999 < rate < 1:
        return "<0.1%" if rate < 0.5 else ">99.9%"
    return f"{rate:.1%}" if 0 < rate < 0.095 or 0.99 < rate < 1 else f"{rate:.0%}"


def percent_range(interval: tuple[float, float] | None) -> str:
    """Rounded outwards, so that it never claims more than the figures do."""
    if interval is None:
        return "–"
    steps = 1000 if interval[1] < 0.1 else 100
    low, high = math.floor(interval[0] * steps + 1e-9), math.ceil(interval[1] * steps - 1e-9)
    return f"{low * 100 / steps:g}–{high * 100 / steps:g}%"


def points(difference: float) -> str:
    """A difference of two rates, with its sign."""
    return f"{difference * 100:+.1f}" if 0 < abs(difference) < 0.01 else f"{difference * 100:+.0f}"


def byte_size(size: int) -> str:
    unit, power = next((u, p) for u, p in (("GB", 9), ("MB", 6), ("kB", 3), ("B", 0)) if size >= 10**p or not p)
    return f"{size / 10**power:.{1 if power > 3 else 0}f} {unit}"
