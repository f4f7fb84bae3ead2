"""Turns the texts of JSON records into a batch.

`decode_each` is the definition. `decode_together` gives the same batch several times faster through DuckDB,
and declines whatever it cannot vouch for.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from prism_core.storage.warehouse import sql_text
from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, Integers
from prism_ingest.readers.columns import characters, in_one_piece, json_objects
from prism_ingest.readers.json_values import as_text, dump, parse
from prism_ingest.records.fields import Fields

_FEWEST_TOGETHER = 500  # below this, starting DuckDB costs more than it saves
_MOST_NAMES_TOGETHER = 100
_ROWS_EACH = 4096
_KINDS = {list: "a list", str: "text", bool: "true or false", type(None): "null"}


def decode(pieces: Iterator[tuple[pa.Array, Integers]], fields: Fields) -> Iterator[Batch]:
    """Decode each array of record texts, given with the lines on which they start."""
    with closing(BulkDecoder(fields)) as bulk:
        for texts, lines in pieces:
            if len(texts) >= _FEWEST_TOGETHER and (batch := bulk.decode_together(texts, lines)):
                yield batch
                continue
            for start in range(0, len(texts), _ROWS_EACH):
                yield decode_each(texts.slice(start, _ROWS_EACH), lines[start : start + _ROWS_EACH], fields)


def decode_each(texts: pa.Array, lines: Integers, fields: Fields) -> Batch:
    columns: dict[str, list[str | None]] = {}
    unknown: list[str | None] = [None] * len(texts)
    other_names: dict[str, Any] = {}
    broken = {}
    for row, text in enumerate(texts.to_pylist()):
        try:
            record = _record(text)
        except ValueError as error:
            broken[row] = f"The record cannot be read: {error}"
            continue
        others = {}
        for name, value in record.items():
            if name not in columns and fields.wants(name):
                if len(columns) >= limits.COLUMNS:
                    raise limits.too_wide()
                columns[name] = [None] * len(texts)
            if name in columns:
                columns[name][row] = value if type(value) is str else as_text(value)
            elif value is not None:
                others[name] = value
        if others:
            unknown[row] = dump(others)
            if len(other_names) < limits.COLUMNS:
                other_names |= others
    arrays = {name: pa.array(values, pa.string()) for name, values in columns.items()}
    objects = pa.array(unknown, pa.string()) if other_names else None
    return Batch(lines, arrays, objects, lambda row: _text(texts, row), broken, tuple(other_names))


def _record(text: bytes) -> dict[str, Any]:
    # A byte-order mark is left where files were joined, and a comma where an array was cut into lines.
    record = parse(text.removeprefix(b"\xef\xbb\xbf").rstrip().removesuffix(b","))
    if not isinstance(record, dict):
        raise ValueError(f"it is {_KINDS.get(type(record), 'a number')}, not a JSON object. Mend or remove it.")
    return record


def _text(texts: pa.Array, row: int) -> str:
    text: bytes = texts[row].as_py()
    return text.rstrip(b"\r\n").decode(errors="backslashreplace")


class BulkDecoder:
    """Remembers a file's field names from batch to batch, so that most records are parsed only once."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._names: list[str] = []
        self._connection: duckdb.DuckDBPyConnection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def decode_together(self, texts: pa.Array, lines: Integers) -> Batch | None:
        most_values = _most_values(texts)
        if most_values is None:
            return None
        try:
            records = pa.table({"record": texts.cast(pa.string())})
            columns = self._columns(records) if self._names else {}
            if sum(len(column) - column.null_count for column in columns.values()) != most_values or not columns:
                names = self._names_in(records)
                if not names:
                    return None
                if set(names) != set(columns):
                    self._names = names
                    columns = self._columns(records)
        except (duckdb.Error, pa.ArrowInvalid, UnicodeDecodeError):  # DuckDB can cut its message mid-character
            return None
        others = {name: columns.pop(name) for name in self._names if not self._fields.wants(name)}
        return Batch(lines, columns, json_objects(others), lambda row: _text(texts, row), {}, tuple(others))

    def _select(self, records: pa.Table, query: str) -> pa.Table:
        if self._connection is None:
            self._connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
            self._connection.execute("set enable_progress_bar = false")
        self._connection.register("records", records)
        return self._connection.sql(query).to_arrow_table()

    def _columns(self, records: pa.Table) -> dict[str, pa.Array]:
        shape = dump({name: "varchar" if self._fields.wants(name) else "json" for name in self._names})
        table = self._select(records, f"select json_transform(record, {sql_text(shape)}) from records")
        parsed = in_one_piece(table.column(0))
        return dict(zip((member.name for member in parsed.type), parsed.flatten(), strict=True))

    def _names_in(self, records: pa.Table) -> list[str] | None:
        """Return every top-level name, unless DuckDB would confuse two or a record repeats one."""
        query = f"select distinct json_keys(record) from records limit {_MOST_NAMES_TOGETHER}"
        shapes = self._select(records, query).column(0).to_pylist()
        names = sorted({name for shape in shapes for name in shape})
        is_plain = (
            max(len(shapes), len(names)) < _MOST_NAMES_TOGETHER
            and all(len(set(shape)) == len(shape) for shape in shapes)
            and len({name.lower() for name in names}) == len(names)
            and all(name and name.isprintable() for name in names)
        )
        return names if is_plain else None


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
