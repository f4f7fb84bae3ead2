"""Rows of text cells under a header, whether they come from CSV or from a workbook."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prism_ingest.fields import INCIDENTAL_FIELDS, Fields, name_key
from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, UnreadableError
from prism_ingest.readers.columns import blank_to_null, json_objects, map_distinct, null_where, rows_where
from prism_ingest.readers.json_values import dump

HEADER_SEARCH_LINES = 100
_MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N")
_FORMULA_ERRORS = ("#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str | None = None


def fields_named(names: list[str], fields: Fields) -> set[str]:
    """Return the fields that a row would feed if it were the header."""
    return {field for name in names[: limits.COLUMNS] for field in fields.fed_by(name)}


def check_header(names: list[str], line: int, fields: Fields) -> None:
    if len(names) > limits.COLUMNS:
        raise limits.too_wide()
    for name in names:
        if fields.wants(name) and names.count(name) > 1:
            raise UnreadableError(f"two columns are named {name!r}. Rename or remove one.", line)


def is_filler(cells: list[str], names: list[str]) -> bool:
    """Whether this is an empty row, a comment, a Markdown fence, or the header again where files were joined."""
    if not "".join(cells).strip(" \t\xa0\x1a\ufeff") or (len(cells) == 1 and cells[0].startswith(("#", "```"))):
        return True
    return names[0] in cells[0] and [cell.strip('\ufeff" ') for cell in cells] == names


def table_batches(rows: Iterable[Row], names: list[str], fields: Fields, sheet: str | None = None) -> Iterator[Batch]:
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += len(row.text)
        if size >= limits.BLOCK_BYTES or len(held) * len(names) >= limits.BATCH_CELLS:
            yield _batch(held, names, fields, sheet)
            held, size = [], 0
    if held:
        yield _batch(held, names, fields, sheet)


def _batch(rows: list[Row], names: list[str], fields: Fields, sheet: str | None) -> Batch:
    columns: dict[str, pa.Array] = {}
    escaped = None
    for position, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
        name = names[position]
        column = pa.array(cells, pa.string())
        if name_key(name) == "csvescaped":
            escaped = pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(column)), "true")
        else:
            columns[name if name and name not in columns else f"{name} (column {position + 1})".strip()] = column
    wanted, others = {}, {}
    broken = {position: row.fault for position, row in enumerate(rows) if row.fault}
    for name, column in columns.items():
        if escaped is not None:
            # `prism export` puts an apostrophe before whatever a spreadsheet would run as a formula.
            is_guarded = pc.and_(escaped, pc.starts_with(column, "'"))
            column = pc.if_else(is_guarded, pc.utf8_slice_codeunits(column, 1), column)
        if not fields.wants(name):
            others[name] = map_distinct(blank_to_null(column), dump)
        elif escaped is None and "raw_response" not in fields.fed_by(name):
            wanted[name] = (
                column if fields.keeps_empty_marks else null_where(column, pc.is_in(column, pa.array(_MISSING)))
            )
            if not fields.fed_by(name) <= INCIDENTAL_FIELDS:
                for at in rows_where(pc.is_in(column, pa.array(_FORMULA_ERRORS))):
                    broken.setdefault(at, f"The column {name!r} holds the error {column[at]}. Mend its formula.")
        else:
            wanted[name] = column
    lines = np.array([row.line for row in rows])
    return Batch(
        lines, wanted, json_objects(others), lambda at: rows[at].text.rstrip("\r\n"), broken, tuple(others), sheet
    )
