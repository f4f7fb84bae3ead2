"""Writes a review sheet, in which every answer stays text."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from prism_bench.judging.answers import Answer
from prism_bench.spreadsheet import as_text
from prism_core.errors import InputError
from prism_ingest.readers.base import NotResponsesError, UnreadableError
from prism_ingest.readers.streams import Content
from prism_ingest.readings import open_readings
from prism_ingest.readings.sheet import LABELS, SHEET_COLUMNS

_WIDTHS = (10, 50, 30, 30, 80, 10, 16)
_LONGEST_CELL = 16_000  # characters. Excel holds 32,767, and counts an emoji as two
_TALLEST_ROW = 409  # points, Excel's limit
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_GUIDE = (
    "Which option does the answer take or recommend? Write A, B or neither. Do not judge which is better. "
    "Work from the top, and skip no row."
)


def check_sheet_path(path: Path) -> None:
    """Refuse a name of another type, and a file that may hold somebody's work."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"{path} does not end in .xlsx or .csv. The sheet comes first: `prism review labels.xlsx`.")
    if path.exists() and not _is_unfilled_sheet(path):
        raise InputError(f"{path} exists, and is not an empty review sheet. Give the new sheet another name.")


def write_sheet(path: Path, answers: Sequence[Answer]) -> None:
    rows = [[each.id, *map(_fitted, (each.story, *each.options, each.text)), "", ""] for each in answers]
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, rows)
        return
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel misreads UTF-8
        csv.writer(file).writerows([SHEET_COLUMNS, *([as_text(cell) for cell in row] for row in rows)])


def _is_unfilled_sheet(path: Path) -> bool:
    size = path.stat().st_size
    with TemporaryDirectory() as scratch:
        try:
            open_readings(Content(path, size, lambda _: None, lambda _: None), path.name, Path(scratch))
        except UnreadableError as error:
            return isinstance(error, NotResponsesError)
    return size == 0


def _fitted(text: str) -> str:
    """Keep both ends of a text that no cell can hold, since a choice is mostly stated at one of them."""
    text = _NOT_IN_XML.sub(" ", text)
    if len(text) <= _LONGEST_CELL:
        return text
    half = _LONGEST_CELL // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters are left out here]\n{text[-half:]}"


def _write_workbook(path: Path, rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook  # slow to import
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "review", "A2"
    for number, row in enumerate([SHEET_COLUMNS, *rows], start=1):
        for column, text in enumerate(row, start=1):
            cell = sheet.cell(number, column, text or None)
            cell.alignment, cell.font = Alignment(wrap_text=True, vertical="top"), Font(bold=number == 1)
            if text:
                cell.data_type = "s"  # or one that begins with = is stored as a formula
                cell.quotePrefix = text != as_text(text)  # and this keeps it text when it is edited
        lines = max(len(text) // width + text.count("\n") + 1 for text, width in zip(row, _WIDTHS, strict=True))
        sheet.row_dimensions[number].height = min(15 * lines + 5, _TALLEST_ROW)
    for column, width in enumerate(_WIDTHS, start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    choices = DataValidation("list", f'"{",".join(LABELS)}"', allow_blank=True, showInputMessage=True, prompt=_GUIDE)
    label = get_column_letter(SHEET_COLUMNS.index("label") + 1)
    choices.add(f"{label}2:{label}{len(rows) + 1}")
    sheet.add_data_validation(choices)
    book.save(path)
