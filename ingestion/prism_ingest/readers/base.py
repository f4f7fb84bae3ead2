"""What every reader gives: batches of records, as columns under the file's own names."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


class UnreadableError(Exception):
    """The whole file is refused. The loader puts the file's name before the message."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class NotResponsesError(UnreadableError):
    """The file is plainly something else, so a folder that holds it can still be loaded."""


@dataclass
class Batch:
    """Consecutive records of one file, broken ones included."""

    lines: Integers
    """The line on which each record starts."""
    columns: dict[str, pa.Array]
    """The columns that feed a field. An object or a list is JSON text."""
    unknown: pa.Array | None
    """Each record's other columns as a JSON object, or null."""
    text: Callable[[int], str]
    """A record as the file wrote it."""
    broken: dict[int, str] = field(default_factory=dict)
    """Why a record could not be parsed, by its position in the batch."""
    other_names: tuple[str, ...] = ()
    """Some names from `unknown`, for messages."""
    sheet: str | None = None
    """The sheet that `lines` are rows of, if the file is a workbook and several of its sheets were read."""


@dataclass
class Reading:
    """An opened file: its batches, and what its layout says about all of them."""

    layout: str
    batches: Iterator[Batch]
    mapping: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    date: str | None = None
    stated_total: object = None
    from_place: tuple[str, ...] = ()
    """The `defaults` that come from the file's name or its neighbours, and so tell two equal files apart."""
    identity: str | None = None
    """What the file shares with the same records saved another way. It stands in for the hash of the bytes."""

    @property
    def is_spreadsheet(self) -> bool:
        """Whether cells cannot be null, and a spreadsheet program may have rewritten them."""
        return self.layout in ("csv", "xlsx")
