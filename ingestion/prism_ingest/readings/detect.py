"""Tells a file of readings from a file of responses, and reads its rows through the ordinary readers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from prism_ingest.fields import Fields, name_key
from prism_ingest.readers import limits
from prism_ingest.readers.archives import ZIP_MAGIC, open_archive
from prism_ingest.readers.base import Batch, NotResponsesError, UnreadableError
from prism_ingest.readers.detect import open_file
from prism_ingest.readers.parquet import PARQUET_MAGIC
from prism_ingest.readers.streams import Content
from prism_ingest.readings.judge_file import JUDGE_COLUMNS, judge_readings
from prism_ingest.readings.sheet import FILLED_COLUMNS, sheet_readings
from prism_ingest.readings.table import ANSWER_ID, FileRow, Readings
from prism_ingest.records.draft import Draft

_HEAD_BYTES = limits.MIB // 4
_OTHER_NAMES = {"labeled_by": "labelled_by", "labels": "label"}


class _ReadingFields(Fields):
    subject = "a review sheet"
    by_key = {  # noqa: RUF012
        name_key(name): field
        for name, field in ({each: each for each in (*FILLED_COLUMNS, *JUDGE_COLUMNS)} | _OTHER_NAMES).items()
    }

    def with_defaults(self, mapping: Mapping[str, str]) -> Fields:
        return self  # those are for layouts of responses

    def fewest_cells(self, header: list[str]) -> int:
        """A row that has no label yet may end at its answer."""
        return next((at for at, name in enumerate(header) if "label" in self.fed_by(name)), len(header))


def open_readings(content: Content, name: str, scratch: Path) -> Readings | None:
    """Read the file if it holds readings or labels. Of any other file this looks only at the start."""
    quiet = replace(content, note=lambda _: None, advance=lambda _: None)
    if not _may_hold_readings(quiet):
        return None
    fields = _ReadingFields({})
    try:
        rows = [row for batch in open_file(quiet, fields, None, scratch).batches for row in _rows(batch, fields)]
    except NotResponsesError:
        return None
    if any("answer_id" in row.cells and row.cells.keys() & {"judge", "reader"} for row in rows):
        return Readings("readings", judge_readings(rows, content.note))
    if any(ANSWER_ID.fullmatch(row.cells.get("id", "").lstrip("'")) for row in rows):
        return Readings("review", sheet_readings(rows, Path(name).name, content.note))
    if torn := next((row for row in rows if row.fault), None):
        raise UnreadableError(torn.fault or "", torn.line)
    return None


def _may_hold_readings(content: Content) -> bool:
    start = next(content.blocks(len(ZIP_MAGIC)), b"")
    if start.startswith(PARQUET_MAGIC):
        with content.path.open("rb") as file:
            file.seek(max(content.size - _HEAD_BYTES, 0))  # the columns' names come last
            return b"is_swapped" in file.read(_HEAD_BYTES)
    if not start.startswith(ZIP_MAGIC):
        return _names_an_answer(next(content.text(), b""))
    with content.path.open("rb") as file:
        if file.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
            return False
    with open_archive(content) as archive:
        for member in archive.namelist():
            if member.startswith(("xl/sharedStrings", "xl/worksheets/sheet")):
                with archive.open(member) as text:
                    if _names_an_answer(text.read(_HEAD_BYTES)):
                        return True
    return False


def _names_an_answer(head: bytes) -> bool:
    return ANSWER_ID.search(head[:_HEAD_BYTES].decode(errors="replace")) is not None


def _rows(batch: Batch, fields: Fields) -> Iterator[FileRow]:
    draft = Draft(batch, fields)
    columns = {field: draft.text(field).to_pylist() for field in draft.columns}
    for position, line in enumerate(map(int, draft.lines)):
        cells = {field: (values[position] or "").strip() for field, values in columns.items()}
        yield FileRow(line, {field: text for field, text in cells.items() if text}, draft.reasons.get(position))
