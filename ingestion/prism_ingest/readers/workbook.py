"""Reads the sheets of an .xlsx workbook as tables. A record's line is its row number."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice, repeat
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from prism_ingest.fields import ANSWER_FIELDS, INCIDENTAL_FIELDS, PROMPT_FIELDS, Fields
from prism_ingest.readers import limits
from prism_ingest.readers.archives import open_archive
from prism_ingest.readers.base import Batch, NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.sheet_markup import Markup, MergedCells, read_markup
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tables import HEADER_SEARCH_LINES, Row, check_header, fields_named, is_filler, table_batches

_SHEET_ROWS = 2**20  # Excel's own limit
# R writes #N/A for a missing value, which is ordinary in what a call returned. Elsewhere it is a failed look-up.
_MAY_BE_UNAVAILABLE = {
    *("response_code", "valid", "error", "finish_reason", "timestamp", "served_model"),
    *("temperature", "tool_calls", "raw_response"),
}


@dataclass(frozen=True)
class _Table:
    sheet: Any
    header_line: int
    names: list[str]
    fields: set[str]


def open_workbook(content: Content, fields: Fields) -> Reading:
    return Reading("xlsx", _batches(content, fields))


def _batches(content: Content, fields: Fields) -> Iterator[Batch]:
    with _opened(content, data_only=True) as book:
        tables = _choose_tables(book.worksheets, fields, content.note)
        for table in tables:
            sheet = table.sheet.title if len(tables) > 1 else None
            try:
                check_header(table.names, table.header_line, fields)
                yield from table_batches(_rows(content, table, fields, sheet), table.names, fields, sheet)
            except UnreadableError as error:
                raise UnreadableError(f"in the sheet {sheet!r}, {error}", error.line) if sheet else error from None


@contextmanager
def _opened(content: Content, *, data_only: bool) -> Iterator[Any]:
    with content.path.open("rb") as file:
        with _library_call():
            book = openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
        with closing(book):
            yield book


def _choose_tables(sheets: list[Any], fields: Fields, note: Callable[[str], None]) -> list[_Table]:
    """Take the visible sheet that names the most fields, and every other that is laid out like it."""
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    found = [table for sheet in visible if (table := _find_table(sheet, fields))]
    if not found:
        raise NotResponsesError(
            "no visible sheet has a row that names the columns of a response. "
            "If one has a header, name its columns with --map FIELD=COLUMN."
        )
    best = max(found, key=lambda table: len(table.fields))
    kinds = [kind for kind in (PROMPT_FIELDS, ANSWER_FIELDS) if kind & best.fields] or [frozenset(best.fields)]
    tables = [table for table in found if all(kind & table.fields for kind in kinds)]
    if len(sheets) > 1:
        read = [table.sheet.title for table in tables]
        others = [sheet.title for sheet in sheets if sheet.title not in read]
        left_out = f" Left out, as hidden or laid out otherwise: {_listed(others)}." if others else ""
        note(f"sheets read: {_listed(read)}.{left_out}")
    return tables


def _listed(titles: list[str]) -> str:
    return ", ".join(map(repr, titles))


def _find_table(sheet: Any, fields: Fields) -> _Table | None:
    """Take the row that gives the most field names, so that a title above is passed over."""
    best, most = None, 0
    for line, row in enumerate(islice(_sheet_rows(sheet), HEADER_SEARCH_LINES), start=1):
        names = [cell.strip() for cell in _texts(row)]
        named = fields_named(names, fields)
        if len(named) > most:
            best, most = _Table(sheet, line, names, named), len(named)
    return best


def _rows(content: Content, table: _Table, fields: Fields, sheet: str | None) -> Iterator[Row]:
    with open_archive(content) as archive, _library_call():
        markup = read_markup(archive, table.sheet.title)
    width = len(table.names)
    merged = MergedCells(markup.merges, table.header_line, width)
    used = {column: fed for column, name in enumerate(table.names) if (fed := fields.fed_by(name) - INCIDENTAL_FIELDS)}
    rows = zip(_sheet_rows(table.sheet), _formula_columns(content, table.sheet.title, markup), strict=False)
    for line, (row, formulas) in islice(enumerate(rows, start=1), table.header_line, None):
        cells = _texts(row)
        text = (f"[{sheet}] " if sheet else "") + "\t".join(cells)
        if len(text) > limits.RECORD_BYTES:
            raise limits.too_long(line)
        faults = [
            fault
            for column, cell in enumerate(row)
            if column in used and (fault := _fault(cell, used[column], markup, is_formula=column in formulas))
        ]
        if len(cells) > width:
            faults.append(
                f"The row has a value in column {len(cells)}, beyond the header. Name that column, or empty it."
            )
        padded = (cells + [""] * width)[:width]
        merged.fill(line, padded)
        if faults or not is_filler(cells, table.names):
            yield Row(line, text, padded, faults[0] if faults else None)


def _fault(cell: Any, fed: set[str], markup: Markup, *, is_formula: bool) -> str | None:
    if cell.data_type == "e" and not (cell.value == "#N/A" and fed <= _MAY_BE_UNAVAILABLE):
        return f"The cell {cell.coordinate} holds the error {cell.value}. Mend its formula, or type its value."
    # A result that is an empty text has the type `str`. Some libraries write 0 in place of every result.
    has_result = cell.data_type == "str" or not (cell.value is None or (markup.is_uncalculated and cell.value == 0))
    if is_formula and not has_result:
        return (
            f"The cell {cell.coordinate} holds a formula whose result was never saved. "
            "Open the workbook in Excel or LibreOffice and save it, or type the value."
        )
    return None


def _formula_columns(content: Content, title: str, markup: Markup) -> Iterator[set[int]]:
    """Yield the columns that hold a formula, row by row. openpyxl gives results or formulas, but not both at once."""
    if markup.has_formulas:
        with _opened(content, data_only=False) as book:
            for row in _sheet_rows(book[title]):
                yield {column for column, cell in enumerate(row) if cell.data_type == "f"}
    yield from repeat(set())


def _sheet_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    rows = sheet.iter_rows()
    for _ in range(_SHEET_ROWS + 1):
        with _library_call():
            row = next(rows, None)
        if row is None:
            return
        yield row
    raise UnreadableError(f"a sheet has more than the limit of {_SHEET_ROWS:,} rows. Save it as CSV.")


def _texts(row: tuple[Any, ...]) -> list[str]:
    """Return a row's cells, up to the last that holds something."""
    with _library_call():
        cells = [_text(cell) for cell in row]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        # Control characters are stored as _x000D_. One such escape can spell half an emoji.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in value else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        is_day = value.time() == time() and is_datetime(cell.number_format.lower()) == "date"
        return (value.date() if is_day else value).isoformat()
    return str(value)


@contextmanager
def _library_call() -> Iterator[None]:
    """openpyxl warns of styles that it drops, and has no error of its own for a damaged part."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise UnreadableError(f"the workbook is damaged ({cause}). Open it and save it again, or as CSV.") from error
