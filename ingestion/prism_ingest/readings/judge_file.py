"""Reads the file that `prism judge` appends to, and the rows of raw.readings that an export keeps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from prism_ingest.readers.base import UnreadableError
from prism_ingest.readings.table import FileRow, ReadingRow
from prism_ingest.records.timestamps import read_timestamp
from prism_ingest.values import read_boolean

JUDGE_COLUMNS = (
    *("answer_id", "is_swapped", "finish_reason", "error", "timestamp"),
    *("judge", "judge_prompt", "raw_response"),
    *("read_by", "reader", "prompt", "reply"),
)


def judge_readings(rows: Sequence[FileRow], note: Callable[[str], None]) -> list[ReadingRow]:
    # A judge that was killed can leave half a line. That call is simply made again.
    if torn := [row.line for row in rows if row.fault]:
        note(f"broken lines were left out ({len(torn):,}, from line {torn[0]}). `prism judge` asks those again.")
    return [_reading(row) for row in rows if not row.fault]


def _reading(row: FileRow) -> ReadingRow:
    cells = row.cells
    reader = cells.get("judge") or cells.get("reader")
    reply = cells.get("raw_response") or cells.get("reply")
    if reader and cells.get("read_by") == "person":
        return ReadingRow(row.line, row.answer_id("answer_id"), "person", reader, reply)
    prompt, is_swapped = cells.get("judge_prompt") or cells.get("prompt"), None
    with suppress(ValueError):
        is_swapped = read_boolean(cells.get("is_swapped", ""))
    if not reader or not prompt or is_swapped is None:
        raise UnreadableError(
            "a judge's reading needs judge, judge_prompt and is_swapped. Restore the line, or delete it.", row.line
        )
    ending = cells.get("finish_reason"), cells.get("error"), _moment(cells.get("timestamp", ""))
    return ReadingRow(row.line, row.answer_id("answer_id"), "judge", reader, reply, prompt, is_swapped, *ending)


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return read_timestamp(text, None)[0].replace(tzinfo=None)
    return None
