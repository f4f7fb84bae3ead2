"""Appends rows to a CSV file or a workbook. The rows that are there stay as they are; only the header may grow."""

import codecs
import csv
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from prism_bench.spreadsheet import as_text
from prism_core.errors import InputError
from prism_ingest.fields import Fields
from prism_ingest.readers.tables import HEADER_SEARCH_LINES, fields_named

Cells = Mapping[str, str]

# In the order in which a person reads them, each with its width.
_WIDTHS = {
    "id": 8,
    "strike_out": 10,
    "language": 9,
    "scenario": 70,
    "request": 50,
    "option_a": 16,
    "option_a_text": 40,
    "option_b": 16,
    "option_b_text": 40,
}
_OTHER_WIDTH = 20
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_rows(path: Path, rows: Sequence[Cells], fields: Fields) -> bytes:
    """Return the file's content with these rows at its end. A file that does not exist is begun."""
    content = path.read_bytes() if path.exists() else b""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return _workbook_with(content, rows, fields)
    if suffix in (".csv", ".tsv"):
        try:
            return _csv_with(content, rows, fields, "\t" if suffix == ".tsv" else ",")
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not Unicode, so it cannot hold every letter. Save it as CSV UTF-8.") from error
    raise InputError(f"Drafts go into a spreadsheet, and {path} is none. Give a file that ends in .xlsx or .csv.")


def _columns(header: Sequence[str], rows: Sequence[Cells], fields: Fields) -> tuple[list[str | None], list[str]]:
    """Return the field of each column, and the names to add to the header."""
    present = [min(fields.mapped_from(name) or fields.fed_by(name), default=None) for name in header]
    used = dict.fromkeys(field for row in rows for field in row)
    added = [field for field in dict.fromkeys([*_WIDTHS, *used]) if field in used and field not in present]
    return [*present, *added], [fields.mapping.get(field, field) for field in added]


def _csv_with(content: bytes, rows: Sequence[Cells], fields: Fields, usual_delimiter: str) -> bytes:
    encoding = _WIDE.get(content[:2], "utf-8")
    text = content.decode(encoding)
    # Excel needs the byte order mark to see that a file is UTF-8.
    lines = io.StringIO(text, newline="").readlines() if text.strip("\ufeff \r\n") else ["\ufeff"]
    headers = _possible_headers(lines, dict.fromkeys(usual_delimiter + ",;\t|"))
    last, delimiter, header = max(headers, key=lambda each: len(fields_named(each[2], fields)))
    columns, added = _columns(header, rows, fields)
    header_line = lines[last].rstrip("\r\n")
    line_end = lines[last][len(header_line) :] or "\r\n"
    lines[last] = header_line + delimiter * bool(header and added) + delimiter.join(added) + line_end
    new = io.StringIO()
    writer = csv.writer(new, delimiter=delimiter, lineterminator=line_end, quoting=csv.QUOTE_ALL)
    writer.writerows([as_text(row.get(field or "", "")) for field in columns] for row in rows)
    gap = "" if lines[-1].endswith(("\n", "\r")) else line_end
    return "".join([*lines, gap, new.getvalue()]).encode(encoding)


def _possible_headers(lines: list[str], delimiters: Mapping[str, None]) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the last line, the delimiter and the cells of each of the first rows."""
    start = [line.replace("\ufeff", "") for line in lines[:HEADER_SEARCH_LINES]]
    for delimiter in delimiters:
        reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        yield from ((reader.line_num - 1, delimiter, [cell.strip() for cell in cells]) for cells in reader)


def _workbook_with(content: bytes, rows: Sequence[Cells], fields: Fields) -> bytes:
    with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl does not know
        book = openpyxl.load_workbook(io.BytesIO(content), rich_text=True) if content else openpyxl.Workbook()
    headers = [
        (sheet, line, [str(value or "").strip() for value in values])
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        for line, values in enumerate(islice(sheet.values, HEADER_SEARCH_LINES), start=1)
    ]
    headers = headers or [(book.worksheets[0], 1, [])]
    sheet, header_line, header = max(headers, key=lambda each: len(fields_named(each[2], fields)))
    while header and not header[-1]:
        header.pop()
    columns, added = _columns(header, rows, fields)
    if not header:
        sheet.freeze_panes = "C2"
    for column, name in enumerate(added, start=len(header) + 1):
        sheet.cell(header_line, column, name).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, _OTHER_WIDTH)
    last = max(line for line, values in enumerate(sheet.values, start=1) if any(each is not None for each in values))
    last = max([last, *(merged.max_row for merged in sheet.merged_cells.ranges)])
    for line, row in enumerate(rows, start=last + 1):
        for column, field in enumerate(columns, start=1):
            if text := row.get(field or ""):
                cell = sheet.cell(line, column, text)
                cell.data_type = "s"  # never a formula
                cell.alignment = Alignment(wrap_text=True, vertical="top")
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
