"""Reads the sheets of an .xlsx workbook as tables. A record's line is its row number."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tables import HEADER_SEARCH_LINES, Row, check_header, fields_named, is_filler, table_batches
from prism_ingest.records.fields import ANSWER_FIELDS, PROMPT_FIELDS, Fields

_SHEET_ROWS = 2**20  # Excel's own limit


@dataclass(frozen=True)
class _Table:
    sheet: Any
    header_line: int
    names: list[str]
    fields: set[str]


def open_workbook(content: Content, fields: Fields) -> Reading:
    return Reading("xlsx", _batches(content, fields))


def _batches(content: Content, fields: Fields) -> Iterator[Batch]:
    with content.path.open("rb") as file:
        with _library_call():
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            tables = _choose_tables(book.worksheets, fields, content.note)
            for table in tables:
                check_header(table.names, table.header_line, fields)
                label = f"[{table.sheet.title}] " if len(tables) > 1 else ""
                yield from table_batches(_rows(table, label), table.names, fields)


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
    for line, cells in islice(_cells_by_row(sheet), HEADER_SEARCH_LINES):
        names = [cell.strip() for cell in cells]
        named = fields_named(names, fields)
        if len(named) > most:
            best, most = _Table(sheet, line, names, named), len(named)
    return best


def _rows(table: _Table, label: str) -> Iterator[Row]:
    width = len(table.names)
    for line, cells in islice(_cells_by_row(table.sheet), table.header_line, None):
        text = label + "\t".join(cells)
        if len(text) > limits.RECORD_BYTES:
            raise limits.too_long(line)
        padded = (cells + [""] * width)[:width]
        if is_filler(cells, table.names):
            continue
        fault = None
        if len(cells) > width:
            fault = f"The row has a value in column {len(cells)}, beyond the header. Name that column, or empty it."
        yield Row(line, text, padded, fault)


def _cells_by_row(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's number and its cells, up to the last that holds something."""
    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    rows = sheet.iter_rows()
    for line in range(1, _SHEET_ROWS + 2):
        with _library_call():
            row = next(rows, None)
            cells = [_text(cell) for cell in row or ()]
        if row is None:
            return
        while cells and not cells[-1].strip():
            cells.pop()
        yield line, cells
    raise UnreadableError(f"a sheet has more than the limit of {_SHEET_ROWS:,} rows. Save it as CSV.")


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
