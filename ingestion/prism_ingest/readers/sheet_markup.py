"""What openpyxl leaves out when it streams a workbook: which cells are merged, and whether there are formulas."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

from backports.zstd import zipfile
from openpyxl.utils.cell import range_boundaries

from prism_ingest.readers import limits

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")


class Merge(NamedTuple):
    first_column: int
    first_row: int
    last_column: int
    last_row: int


@dataclass
class Markup:
    is_uncalculated: bool
    """Whether the program that wrote the workbook left its formulas for Excel to calculate."""
    has_formulas: bool = False
    merges: list[Merge] = field(default_factory=list)


def read_markup(archive: zipfile.ZipFile, title: str) -> Markup:
    """Scan the XML of the sheet that has this title."""
    name = next(name for name in archive.namelist() if re.fullmatch(r"xl/workbook[^/]*\.xml", name))
    book = fromstring(archive.read(name))
    links = fromstring(archive.read(f"xl/_rels/{posixpath.basename(name)}.rels"))
    sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    markup = Markup(any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")))
    with archive.open(posixpath.normpath(posixpath.join("xl", target)).lstrip("/")) as part:
        rest = b""
        while block := part.read(limits.MIB):
            whole_tags, _, rest = (rest[-1000:] + block).rpartition(b">")
            markup.has_formulas |= bool(_FORMULA.search(whole_tags + b">"))
            for cells in _MERGE.findall(whole_tags):
                markup.merges.append(Merge(*(each or 0 for each in range_boundaries(cells.decode()))))
    return markup


class MergedCells:
    """Gives every cell of a merged range the value that the sheet shows across it."""

    def __init__(self, merges: list[Merge], header_line: int, width: int) -> None:
        below_header = (each for each in merges if each.first_row > header_line and each.first_column <= width)
        self._waiting = sorted(below_header, key=lambda each: each.first_row, reverse=True)
        self._open: list[tuple[Merge, str]] = []
        self._width = width

    def fill(self, line: int, cells: list[str]) -> None:
        """Call this for each row in turn, with a cell for every column of the header."""
        while self._waiting and self._waiting[-1].first_row <= line:
            merge = self._waiting.pop()
            self._open.append((merge, cells[merge.first_column - 1]))
        self._open = [(merge, value) for merge, value in self._open if merge.last_row >= line]
        for merge, value in self._open:
            for column in range(merge.first_column - 1, min(merge.last_column, self._width)):
                cells[column] = value
