"""Reads CSV and its relatives, as spreadsheets, R and pandas save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.columns import blank_to_null, json_objects, map_distinct, null_where
from prism_ingest.readers.json_values import dump
from prism_ingest.readers.streams import Content
from prism_ingest.records.fields import ANSWER_FIELDS, Fields, name_key

_DELIMITERS = ",;\t|"
_HEADER_SEARCH_LINES = 100
_MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")
_DAMAGE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class _Header:
    names: list[str]
    line: int
    delimiter: str
    is_padded: bool


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str | None = None


def open_delimited(content: Content, head: str, fields: Fields) -> Reading:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.RECORD_BYTES))
    header = _find_header(head, fields)
    return Reading("csv", _batches(_rows(_Lines(content.text()), header, fields), header, fields))


def _find_header(head: str, fields: Fields) -> _Header:
    """Take the line and the delimiter that give the most field names, so that a title above is passed over."""
    best, most = None, 0
    for number, found in zip(range(1, _HEADER_SEARCH_LINES + 1), _LINE.finditer(head), strict=False):
        line = found[0].replace("\ufeff", "")
        for delimiter in (each for each in _DELIMITERS if each in line):
            names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            known = len({field for name in names[: limits.COLUMNS] for field in fields.fed_by(name)})
            if known > most:
                best, most = _Header(names, number, delimiter, f"{delimiter} " in line), known
    if best is None:
        raise NotResponsesError(
            f"it is not JSON or Parquet, and no line names the columns of a response. It starts {head.strip()[:80]!r}. "
            "If that is a header, name its columns with --map FIELD=COLUMN."
        )
    if len(best.names) > limits.COLUMNS:
        raise limits.too_wide()
    for name in best.names:
        if fields.wants(name) and best.names.count(name) > 1:
            raise UnreadableError(f"two columns are named {name!r}. Rename or remove one.", best.line)
    return best


class _Lines:
    """Feeds lines to the csv module, and can go back to a record's second line when its quote never closes."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.number = 0
        self.taken: list[str] = []
        self._size = 0
        self._reread = 0
        self._waiting: deque[str] = deque()
        self._lines = self._split(blocks)

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._size > limits.RECORD_BYTES:
            raise csv.Error
        line = self._waiting.popleft() if self._waiting else next(self._lines)
        self.number += 1
        self.taken.append(line)
        self._size += len(line)
        return line

    def start_record(self) -> None:
        self.taken = []
        self._size = 0

    def keep_first_line(self) -> None:
        others = self.taken[1:]
        del self.taken[1:]
        self._waiting.extendleft(reversed(others))
        self.number -= len(others)
        self._reread += sum(map(len, others))
        if self._reread > 4 * limits.RECORD_BYTES:
            raise UnreadableError("too many quotes never close. Save the file again as CSV.", self.number)

    def _split(self, blocks: Iterable[bytes]) -> Iterator[str]:
        rest = b""
        for block in blocks:
            *lines, rest = (rest + block).splitlines(keepends=True) or [b""]
            for line in lines:
                if len(line) > limits.RECORD_BYTES:
                    raise limits.too_long(self.number + 1)
                yield line.decode(errors="surrogateescape")
            if len(rest) > limits.RECORD_BYTES:
                raise limits.too_long(self.number + 1)
        if rest:
            yield rest.decode(errors="surrogateescape")


def _rows(lines: _Lines, header: _Header, fields: Fields) -> Iterator[_Row]:
    for _ in range(header.line):
        lines.start_record()
        next(lines, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.is_padded, strict=True)
    width = len(header.names)
    answers = [at for at, name in enumerate(header.names) if ANSWER_FIELDS.intersection(fields.fed_by(name))]
    fewest_cells = min(answers, default=width - 1) + 1
    while True:
        lines.start_record()
        line = lines.number + 1
        fault = None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells, fault = [], 'A quote is not closed. Write a quote inside a quoted cell as "".'
        if not fault:
            if _is_filler(cells, header):
                continue
            # Some tools leave out a row's last empty cells; a row that the file's end cuts short is torn.
            is_short = len(cells) < (fewest_cells if lines.taken[-1].endswith(("\n", "\r")) else width)
            if is_short or (len(cells) > width and "".join(cells[width:]).strip()):
                fault = (
                    f"The row has {len(cells)} cells, and the header has {width}. "
                    f"Complete it, or quote any cell that holds {header.delimiter!r}."
                )
        if fault:
            lines.keep_first_line()
        text = "".join(lines.taken)
        if not text.isascii() and _DAMAGE.search(text):
            text = text.encode(errors="surrogateescape").decode(errors="backslashreplace")
            fault = "The row has bytes that are not UTF-8. Save the file as UTF-8."
        if fault or len(cells) != width:
            cells = ([] if fault else cells[:width]) + [""] * (width if fault else width - len(cells))
        yield _Row(line, text, cells, fault)


def _is_filler(cells: list[str], header: _Header) -> bool:
    """Whether this is an empty row, a comment, a Markdown fence, or the header again where files were joined."""
    if not "".join(cells).strip(" \t\xa0\x1a\ufeff") or (len(cells) == 1 and cells[0].startswith(("#", "```"))):
        return True
    return header.names[0] in cells[0] and [cell.strip('\ufeff" ') for cell in cells] == header.names


def _batches(rows: Iterable[_Row], header: _Header, fields: Fields) -> Iterator[Batch]:
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += len(row.text)
        if size >= limits.BLOCK_BYTES or len(held) * len(header.names) >= limits.BATCH_CELLS:
            yield _batch(held, header, fields)
            held, size = [], 0
    if held:
        yield _batch(held, header, fields)


def _batch(rows: list[_Row], header: _Header, fields: Fields) -> Batch:
    columns: dict[str, pa.Array] = {}
    escaped = None
    for position, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
        name = header.names[position]
        column = pa.array(cells, pa.string())
        if name_key(name) == "csvescaped":
            escaped = pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(column)), "true")
        else:
            columns[name if name and name not in columns else f"{name} (column {position + 1})".strip()] = column
    wanted, others = {}, {}
    for name, column in columns.items():
        if escaped is not None:
            # `prism export` puts an apostrophe before whatever a spreadsheet would run as a formula.
            is_guarded = pc.and_(escaped, pc.starts_with(column, "'"))
            column = pc.if_else(is_guarded, pc.utf8_slice_codeunits(column, 1), column)
        if not fields.wants(name):
            others[name] = map_distinct(blank_to_null(column), dump)
        elif escaped is None and "raw_response" not in fields.fed_by(name):
            wanted[name] = null_where(column, pc.is_in(column, pa.array(_MISSING)))
        else:
            wanted[name] = column
    broken = {position: row.fault for position, row in enumerate(rows) if row.fault}
    lines = np.array([row.line for row in rows])
    return Batch(lines, wanted, json_objects(others), lambda at: rows[at].text.rstrip("\r\n"), broken, tuple(others))
