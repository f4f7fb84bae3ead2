"""Numbers and lists as the report writes them. static/format.js rounds in the same way."""

from collections.abc import Iterable
from math import floor

_MOST_NAMES = 5


def percent(share: float) -> str:
    return f"{points(share)}%"


def points(share: float) -> str:
    """Write a share in hundredths, to one decimal, with halves rounded away from zero."""
    tenths = floor(abs(share) * 1000 + 0.500001)
    return f"{'-' if share < 0 and tenths else ''}{tenths / 10:.1f}"


def listed(names: Iterable[str]) -> str:
    """Join names as a sentence does, and count those beyond the first few."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _MOST_NAMES:
        shown[_MOST_NAMES - 1 :] = [f"{len(shown) - _MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def span(shares: Iterable[float], unit: str = "%") -> str:
    """Write the least and the greatest of some shares, or the one figure where they agree."""
    ordered = sorted(shares)
    return " to ".join(dict.fromkeys(points(end) + unit for end in (ordered[0], ordered[-1])))
