"""Turns the texts of JSON records into batches. DuckDB splits them into columns; irregular ones are mended first."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from prism_core.storage.quoting import sql_text
from prism_ingest.fields import Fields
from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, Integers
from prism_ingest.readers.columns import characters, in_one_piece, json_objects, null_where
from prism_ingest.readers.json_values import dump, parse

_MOST_CELLS = 5_000_000  # records times names, in one batch
_KINDS = {list: "a list", str: "text", bool: "true or false", type(None): "null"}
# DuckDB can cut its message in the middle of a character.
_IRREGULAR = (duckdb.InvalidInputException, pa.ArrowInvalid, UnicodeDecodeError)
_NAMES = f"""
select distinct unnest(names), len(names) > list_unique(names)
from (select distinct json_keys(record) as names from records)
limit {2 * limits.COLUMNS + 1}
"""


def decode(pieces: Iterator[tuple[pa.Array, Integers]], fields: Fields) -> Iterator[Batch]:
    """Decode each array of record texts, given with the lines on which they start."""
    with _database().cursor() as cursor:
        decoder = _Decoder(cursor, fields)
        for texts, lines in pieces:
            yield from decoder.batches(texts, lines)


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """One for the process, since starting it costs more than decoding a small file."""
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


class _TooManyNamesError(Exception):
    pass


class _Decoder:
    """Remembers a file's field names from batch to batch, so that most records are parsed only once."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection, fields: Fields) -> None:
        self._cursor = cursor.execute("set enable_progress_bar = false")
        self._fields = fields
        self._names: list[str] = []

    def batches(self, texts: pa.Array, lines: Integers) -> Iterator[Batch]:
        try:
            columns, broken = self._columns_and_faults(texts)
        except _TooManyNamesError:
            if len(texts) == 1:
                raise limits.too_wide() from None
            half = len(texts) // 2
            yield from self.batches(texts[:half], lines[:half])
            yield from self.batches(texts[half:], lines[half:])
            return
        others = {name: columns.pop(name) for name in list(columns) if not self._fields.wants(name)}
        yield Batch(lines, columns, json_objects(others), lambda row: _text(texts, row), broken, tuple(others))

    def _columns_and_faults(self, texts: pa.Array) -> tuple[dict[str, pa.Array], dict[int, str]]:
        if (most_values := _most_values(texts)) is not None:
            with suppress(*_IRREGULAR):
                if (columns := self._columns(texts, most_values)) is not None:
                    return columns, {}
        mended, broken = _mended(texts)
        return self._columns(mended, None) or {}, broken

    def _columns(self, texts: pa.Array, most_values: int | None) -> dict[str, pa.Array] | None:
        """Return a column for each top-level name, or None if a record repeats one."""
        self._cursor.register("records", pa.table({"record": texts.cast(pa.string())}))
        columns = self._split() if most_values and len(self._names) * len(texts) <= _MOST_CELLS else {}
        if sum(len(column) - column.null_count for column in columns.values()) == most_values:
            return columns
        found = self._cursor.execute(_NAMES).fetchall()
        if any(is_repeated for _, is_repeated in found):
            return None
        if len(found) > limits.COLUMNS or len(found) * len(texts) > _MOST_CELLS:
            raise _TooManyNamesError
        self._names = sorted(name for name, _ in found)
        return columns if set(self._names) == set(columns) else self._split()

    def _split(self) -> dict[str, pa.Array]:
        """The fields of a struct need printable names that differ in more than case, so others are read by path."""
        if not self._names:
            return {}
        plain = {name.lower(): name for name in self._names if name and name.isprintable()}.values()
        shape = {name: "varchar" if self._fields.wants(name) else "json" for name in plain}
        odd = [name for name in self._names if name not in shape]
        parts = [f"json_extract{'_string' if self._fields.wants(name) else ''}(record, ?)" for name in odd]
        if shape:
            parts.append(f"json_transform(record, {sql_text(dump(shape))})")
        pointers = ["/" + name.replace("~", "~0").replace("/", "~1") for name in odd]
        table = self._cursor.sql(f"select {', '.join(parts)} from records", params=pointers).to_arrow_table()
        found = [in_one_piece(column) for column in table.columns]
        columns = {}
        if shape:
            parsed = found.pop()
            columns = dict(zip((member.name for member in parsed.type), parsed.flatten(), strict=True))
        for name, column in zip(odd, found, strict=True):
            columns[name] = column if self._fields.wants(name) else null_where(column, pc.equal(column, "null"))
        return dict(sorted(columns.items()))


def _mended(texts: pa.Array) -> tuple[pa.Array, dict[int, str]]:
    """Write each record again as strict JSON. One that cannot be read becomes empty, and its cause is returned."""
    mended, broken = [], {}
    for row, text in enumerate(texts.to_pylist()):
        try:
            mended.append(dump(_record(text), is_sorted=False))
        except ValueError as error:
            mended.append("{}")
            broken[row] = f"The record cannot be read: {error}"
    return pa.array(mended, pa.string()), broken


def _record(text: bytes) -> dict[str, Any]:
    # A byte-order mark is left where files were joined, and a comma where an array was cut into lines.
    record = parse(text.removeprefix(b"\xef\xbb\xbf").rstrip().removesuffix(b","))
    if not isinstance(record, dict):
        raise ValueError(f"it is {_KINDS.get(type(record), 'a number')}, not a JSON object. Mend or remove it.")
    return record


def _text(texts: pa.Array, row: int) -> str:
    text: bytes = texts[row].as_py()
    return text.rstrip(b"\r\n").decode(errors="backslashreplace")


def _name_endings(part: NDArray[np.uint8]) -> int:
    """Count the colons, from the fourth byte on, that may end a name. Those in an answer's own JSON cannot."""
    is_ending = (part[3:] == ord(":")) & (part[2:-1] <= ord('"'))
    is_backslash = part == ord("\\")
    if is_backslash.any():
        is_ending &= is_backslash[1:-2] <= is_backslash[:-3]  # not after a quote that a lone backslash escapes
    return int(np.count_nonzero(is_ending))


def _most_values(texts: pa.Array) -> int | None:
    """Return an upper bound on the number of top-level values, or None if a record needs a closer look.

    When DuckDB finds that many under the names we know, no record can have another name.
    """
    data, offsets = characters(texts)
    if not (data[offsets[:-1]] == ord("{")).all():
        return None
    values, brackets, may_have_nan = 0, [], False
    step = limits.SCAN_BYTES
    for start in range(0, len(data), step):
        part = data[start : start + step + 3]
        is_n = part == ord("N")
        may_have_nan |= bool((is_n[:-2] & is_n[2:]).any())
        values += _name_endings(part)
        brackets.append(start + np.flatnonzero(part[:step] | 0x20 == ord("{")))  # [ and { differ in that one bit
    if np.diff(np.searchsorted(np.concatenate(brackets), offsets)).max() > limits.NESTING:
        return None
    if may_have_nan and pc.match_substring_regex(texts, r"[:,\[]\s*NaN").true_count:
        return None
    return values
