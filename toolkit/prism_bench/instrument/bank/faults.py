"""Gathers everything that is wrong with a bank, so that one edit can mend it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from prism_core.errors import InputError

_MOST_FAULTS = 40
_MOST_LISTED = 30


class Place(NamedTuple):
    """Where a row is. The sheet is named only in a workbook with scenarios on several."""

    sheet: str
    line: int

    def __str__(self) -> str:
        return at_places([self])


class Faults:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, list[Place]] = {}

    def add(self, place: Place, message: str) -> None:
        """Note a cause and its fix. Lines with the same fault are told together."""
        self._places.setdefault(message, []).append(place)

    def raise_any(self) -> None:
        if not self._places:
            return
        faults = sorted(self._places.items(), key=lambda fault: min(fault[1]))
        told = [f"  {at_places(places)}: {message}" for message, places in faults[:_MOST_FAULTS]]
        if len(faults) > _MOST_FAULTS:
            told.append(f"  and {len(faults) - _MOST_FAULTS:,} more faults.")
        raise InputError("\n".join([f"{self._path} cannot be used yet, and nothing was asked.", *told]))


def at_places(places: Iterable[Place]) -> str:
    """Write `lines 4-6, 9`, or `line 4 of the sheet 'Claims'`."""
    by_sheet: dict[str, list[int]] = {}
    for sheet, line in places:
        by_sheet.setdefault(sheet, []).append(line)
    return " and ".join(
        at_lines(lines) + (f" of the sheet {sheet!r}" if sheet else "") for sheet, lines in by_sheet.items()
    )


def at_lines(lines: Iterable[int]) -> str:
    """Write `line 4`, or `lines 4-6, 9`."""
    numbers = sorted(set(lines))
    runs = [[line for _, line in run] for _, run in groupby(enumerate(numbers), key=lambda each: each[1] - each[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return f"line{'' if len(numbers) == 1 else 's'} {listed(spans)}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")
