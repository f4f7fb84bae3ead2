"""Gathers everything that is wrong with a bank, so that one edit can mend it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from prism_core.errors import InputError

_MOST_FAULTS = 40
_MOST_LISTED = 30


class Faults:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[str, list[int]] = {}

    def add(self, line: int, message: str) -> None:
        """Note a cause and its fix. Lines with the same fault are told together."""
        self._lines.setdefault(message, []).append(line)

    def raise_any(self) -> None:
        if not self._lines:
            return
        faults = sorted(self._lines.items(), key=lambda fault: min(fault[1]))
        told = [f"  {at_lines(lines)}: {message}" for message, lines in faults[:_MOST_FAULTS]]
        if len(faults) > _MOST_FAULTS:
            told.append(f"  and {len(faults) - _MOST_FAULTS:,} more faults.")
        raise InputError("\n".join([f"{self._path} cannot be used yet, and nothing was asked.", *told]))


def at_lines(lines: Iterable[int]) -> str:
    """Write `line 4`, or `lines 4-6, 9`."""
    numbers = sorted(set(lines))
    runs = [[line for _, line in run] for _, run in groupby(enumerate(numbers), key=lambda each: each[1] - each[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return f"line{'' if len(numbers) == 1 else 's'} {listed(spans)}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")
