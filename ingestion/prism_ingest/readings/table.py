"""The rows of raw.readings, and the rows of a file that they are made from."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa

from prism_ingest.readers.base import UnreadableError
from prism_ingest.values import quoted

# raw.readings in schema.sql.
READING_SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("file_id", "record_number", "source_line")]
    + [(name, pa.string()) for name in ("answer_id", "read_by", "reader", "prompt")]
    + [("is_swapped", pa.bool_())]
    + [(name, pa.string()) for name in ("reply", "finish_reason", "error")]
    + [("timestamp", pa.timestamp("us"))]
)

# The model stg_unread_answers makes these ids. The prefix keeps a spreadsheet from taking one for a number.
ANSWER_ID = re.compile(r"ans-[0-9a-f]{20}", re.IGNORECASE)


class FileRow(NamedTuple):
    line: int
    cells: dict[str, str]
    """Only the cells that hold something."""
    fault: str | None

    def answer_id(self, column: str) -> str:
        written = self.cells.get(column, "").lstrip("'")
        if not ANSWER_ID.fullmatch(written):
            raise UnreadableError(
                f"{column} is {quoted(written)}, which is not one that `prism` wrote. Restore it, or delete the row.",
                self.line,
            )
        return written.lower()


class ReadingRow(NamedTuple):
    source_line: int
    answer_id: str
    read_by: str
    reader: str
    reply: str | None
    prompt: str | None = None
    is_swapped: bool | None = None
    finish_reason: str | None = None
    error: str | None = None
    timestamp: datetime | None = None


@dataclass(frozen=True)
class Readings:
    """An opened file. Its layout is `review` for a sheet, and `readings` for any other."""

    layout: str
    found: list[ReadingRow]

    @property
    def count(self) -> int:
        return len(self.found)

    @property
    def answer_ids(self) -> set[str]:
        return {row.answer_id for row in self.found}

    def rows(self, file_id: int) -> pa.Table:
        numbered = enumerate(self.found, start=1)
        return pa.Table.from_pylist(
            [{"file_id": file_id, "record_number": number, **row._asdict()} for number, row in numbered], READING_SCHEMA
        )
