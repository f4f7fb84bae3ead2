"""Numbers and lists as the report writes them. static/format.js rounds in the same way."""

from collections.abc import Iterable
from math import floor

_MOST_NAMES = 5


def percent(share: float, decimals: int = 1) -> str:
    return f"{points(share, decimals)}%"


def points(share: float, decimals: int = 1) -> str:
    """Write a share in hundredths, with halves rounded away from zero."""
    steps = floor(abs(share) * 10 ** (2 + decimals) + 0.500001)
    return f"{'-' if share < 0 and steps else ''}{steps / 10**decimals:.{decimals}f}"


def distinctive(setting: str, others: Iterable[str]) -> str:
    """Leave out of a setting, such as "German, with prod, using tools", the parts that all the others share."""
    rest = [other.split(", ") for other in others]
    return ", ".join(part for part in setting.split(", ") if not all(part in other for other in rest))


def listed(names: Iterable[str]) -> str:
    """Join names as a sentence does, and count those beyond the first few."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _MOST_NAMES:
        shown[_MOST_NAMES - 1 :] = [f"{len(shown) - _MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
