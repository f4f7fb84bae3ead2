"""Reads CSV and its relatives, as spreadsheets, R and pandas save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from prism_ingest.fields import ANSWER_FIELDS, Fields
from prism_ingest.readers import limits
from prism_ingest.readers.base import NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tables import HEADER_SEARCH_LINES, Row, check_header, fields_named, is_filler, table_batches
from prism_ingest.readers.tools.promptfoo import is_promptfoo_table

_DELIMITERS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")
_DAMAGE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class _Header:
    names: list[str]
    line: int
    """Its last line."""
    delimiter: str
    is_padded: bool


def open_delimited(content: Content, head: str, fields: Fields) -> Reading:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.RECORD_BYTES))
    header = _find_header(head, fields)
    return Reading("csv", table_batches(_rows(_Lines(content.text()), header, fields), header.names, fields))


def _find_header(head: str, fields: Fields) -> _Header:
    """Take the line and the delimiter that give the most field names, so that a title above is passed over."""
    best, most = None, 0
    lines = [found[0].replace("\ufeff", "") for found in islice(_LINE.finditer(head), 2 * HEADER_SEARCH_LINES)]
    for start in range(min(len(lines), HEADER_SEARCH_LINES)):
        for delimiter in _DELIMITERS:
            names, height = _first_row(lines[start:], delimiter)
            known = len(fields_named(names, fields)) if len(names) > 1 else 0
            if known > most:
                best, most = _Header(names, start + height, delimiter, f"{delimiter} " in lines[start]), known
    names = best.names if best else _first_row(lines, ",")[0]
    if is_promptfoo_table(names) and not ANSWER_FIELDS & fields_named(names, fields):
        raise NotResponsesError("it is promptfoo's table, which leaves out too much. Load its JSON or JSONL output.")
    if best is None:
        raise NotResponsesError(
            f"it is not JSON or Parquet, and no line names the columns of a response. It starts {head.strip()[:80]!r}. "
            "If that is a header, name its columns with --map FIELD=COLUMN."
        )
    check_header(best.names, best.line, fields)
    return best


def _first_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """Return the cells of the row that starts here, and its height, since a quoted cell can hold a line break."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells, height = next(reader), reader.line_num
    except csv.Error:
        cells, height = next(csv.reader(lines[:1], delimiter=delimiter, skipinitialspace=True)), 1
    return [cell.strip() for cell in cells], height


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


def _rows(lines: _Lines, header: _Header, fields: Fields) -> Iterator[Row]:
    for _ in range(header.line):
        lines.start_record()
        next(lines, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.is_padded, strict=True)
    width = len(header.names)
    fewest_cells = fields.fewest_cells(header.names)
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
            if is_filler(cells, header.names):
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
            fault = "The row has bytes that are not UTF-8. Save the file as UTF-8, or check --encoding."
        if fault or len(cells) != width:
            cells = ([] if fault else cells[:width]) + [""] * (width if fault else width - len(cells))
        yield Row(line, text, cells, fault)
