"""Reads a review sheet that a person filled in."""

import unicodedata
from collections.abc import Callable, Sequence

from prism_core.spellings import spelling_key
from prism_ingest.readers.base import NotResponsesError, UnreadableError
from prism_ingest.readings.table import FileRow, ReadingRow
from prism_ingest.values import quoted

SHEET_COLUMNS = ("id", "scenario", "option_a", "option_b", "answer", "label", "labelled_by")
# The others are only shown, so whatever a spreadsheet made of their texts does no harm.
FILLED_COLUMNS = ("id", "label", "labelled_by")
LABELS = ("A", "B", "neither")

_LABELS_BY_KEY = {spelling_key(text): label for label in LABELS for text in (label, f"option {label}")}
_ROWS_NAMED = 5


def sheet_readings(rows: Sequence[FileRow], file_name: str, note: Callable[[str], None]) -> list[ReadingRow]:
    """Return the labels, and a row without a reply for each answer that was passed over before the last label."""
    for row in rows:
        if row.fault:
            raise UnreadableError(row.fault, row.line)
    rows = [row for row in rows if row.cells.keys() & {"id", "label"}]
    names = {_person(row.cells["labelled_by"]) for row in rows if "labelled_by" in row.cells}
    # People write their name once. A sheet that names nobody, or several, is known by its file's name.
    unnamed = names.pop() if len(names) == 1 else file_name
    readings = [
        ReadingRow(row.line, row.answer_id("id"), "person", _person(row.cells.get("labelled_by", unnamed)), _label(row))
        for row in rows
    ]
    labelled = [each for each in readings if each.reply]
    if not labelled:
        raise NotResponsesError("it is a review sheet with no labels. Write A, B or neither in its column `label`.")
    _refuse_contradictions(labelled)
    # The sheet was written in the order of its ids, however it has been sorted since.
    done = {each.answer_id for each in labelled}
    last = max(done)
    skipped = [each for each in readings if each.answer_id < last and each.answer_id not in done]
    if skipped:
        lines = ", ".join(str(each.source_line) for each in skipped[:_ROWS_NAMED])
        more = f" and {len(skipped) - _ROWS_NAMED:,} more" if len(skipped) > _ROWS_NAMED else ""
        note(
            f"rows were skipped in the middle (line {lines}{more}), so the labels are no longer a random sample. "
            "Corrected intervals are wider by what those rows could hide. Label them, and load the sheet again."
        )
    return sorted([*labelled, *skipped], key=lambda each: each.source_line)


def _person(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _label(row: FileRow) -> str | None:
    if (written := row.cells.get("label")) is None:
        return None
    if label := _LABELS_BY_KEY.get(spelling_key(written)):
        return label
    raise UnreadableError(f"label is {quoted(written)}. Write A, B or neither, or leave it empty.", row.line)


def _refuse_contradictions(labelled: Sequence[ReadingRow]) -> None:
    first: dict[tuple[str, str], ReadingRow] = {}
    for each in labelled:
        earlier = first.setdefault((each.answer_id, each.reader.casefold()), each)
        if earlier.reply != each.reply:
            raise UnreadableError(
                f"this answer is labelled {each.reply} here and {earlier.reply} on line {earlier.source_line}. "
                "Keep one, or name each person in `labelled_by`.",
                each.source_line,
            )
