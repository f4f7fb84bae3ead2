"""A batch on its way to the warehouse: its columns under field names, and what is wrong with which row."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from prism_ingest.fields import Fields, name_key
from prism_ingest.readers.base import Batch
from prism_ingest.readers.columns import blank_to_null, distinct, map_distinct, rows_where
from prism_ingest.readers.json_values import as_text, dump, parse
from prism_ingest.values import is_missing, quoted


class Draft:
    def __init__(self, batch: Batch, fields: Fields) -> None:
        self.size = len(batch.lines)
        self.lines = batch.lines
        self.reasons = dict(batch.broken)
        self.columns: dict[str, pa.Array] = {}
        self.mapped: set[str] = set()
        self._unknown = batch.unknown
        self._unknown_names = batch.other_names
        self._kept: defaultdict[int, dict[str, object]] = defaultdict(dict)
        self._assign(batch, fields)

    def text(self, field: str) -> pa.Array:
        column = self.columns.get(field)
        return pa.nulls(self.size, pa.string()) if column is None else column.cast(pa.string())

    def has_gaps(self, field: str) -> bool:
        return field not in self.columns or self.columns[field].null_count > 0

    def fill(self, field: str, values: pa.Array | str) -> None:
        """Give the field these values wherever it has none."""
        if self.has_gaps(field):
            self.columns[field] = pc.coalesce(self.text(field), values)

    def reject(self, condition: pa.Array, reason: Callable[[int], str]) -> None:
        """Reject the rows that meet the condition. A row keeps its first reason."""
        for row in rows_where(condition):
            if row not in self.reasons:
                self.reasons[row] = reason(row)

    def keep(self, name: str, column: pa.Array, condition: pa.Array) -> None:
        """Put into `extra` the values that no typed column will hold."""
        if rows := rows_where(condition):
            for row, value in zip(rows, column.take(rows).cast(pa.string()).to_pylist(), strict=True):
                self._kept[row][name] = _nested(value)

    def set_aside(self, field: str) -> None:
        """Move a column to `extra`, because it only shares the field's name."""
        if (column := self.columns.pop(field, None)) is not None:
            self.keep(field, column, column.is_valid())

    def convert(self, field: str, read: Callable[[str], object], kind: pa.DataType, *, rejects: bool = True) -> None:
        """Type a field, reading each distinct value once. `read` raises ValueError with the fix."""
        if field not in self.columns:
            return
        column = self.columns[field]
        values, indices = distinct(column)
        results, faults = [], []
        for value in values:
            result = fault = None
            text = as_text(value)
            if text is not None and not is_missing(text):
                try:
                    result = read(text.strip())
                except ValueError as error:
                    fault = f"{field} is {quoted(text)}, {error}"
            results.append(result)
            faults.append(fault)
        self.columns[field] = pa.array(results, kind).take(indices)
        if any(faults):
            by_row = pa.array(faults, pa.string()).take(indices)
            if rejects:
                self.reject(by_row.is_valid(), lambda row: by_row[row].as_py())
            else:
                self.keep(field, column, by_row.is_valid())

    def read_unknown(self, keys: tuple[str, ...], read: Callable[[str, str], str | None]) -> pa.Array | None:
        """Return the first value that `read` makes of the columns with these keys, which also stay in `extra`."""
        names = [(key, name) for key in keys for name in self._unknown_names if name_key(name) == key]
        if not names or self._unknown is None:
            return None

        def first_value(text: str) -> str | None:
            members = _members(text)
            values = (read(key, as_text(members.get(name)) or "") for key, name in names)
            return next(filter(None, values), None)

        return map_distinct(self._unknown, first_value)

    def extra(self) -> pa.Array | None:
        """Return each record's unknown fields and kept values as one JSON object."""
        given = self.columns.get("extra")
        if given is None and not self._kept:
            return self._unknown
        if given is not None and self._unknown is None and not self._kept:
            return map_distinct(given, lambda text: dump(members) if (members := _members(text)) else None)
        unknown = [None] * self.size if self._unknown is None else self._unknown.to_pylist()
        merged = []
        for row, (others, own) in enumerate(zip(unknown, self.text("extra").to_pylist(), strict=True)):
            if own is None and row not in self._kept:
                merged.append(others)
                continue
            members = _members(others) | self._kept.get(row, {})
            inner = _members(own)
            members |= {"extra": inner} if inner.keys() & members.keys() else inner
            merged.append(dump(members) if members else None)
        return pa.array(merged, pa.string())

    def _assign(self, batch: Batch, fields: Fields) -> None:
        candidates: defaultdict[str, list[tuple[int, str, pa.Array]]] = defaultdict(list)
        for name, column in batch.columns.items():
            mapped = fields.mapped_from(name)
            self.mapped.update(field for field, path in mapped.items() if not path)
            for field, path in mapped.items():
                values = _follow(column, path) if path else column
                if values.null_count < self.size:
                    self.mapped.add(field)
                candidates[field].append((0, name, values))
            is_container = bool(mapped) and all(mapped.values())
            if is_container:
                self.keep(name, column, column.is_valid())
            elif own := fields.own_field(name):
                candidates[own].append((1 if name == own else 2, name, column))
        for field, found in candidates.items():
            for _, name, column in sorted(found, key=lambda each: each[:2]):
                self._add(field, name, column)

    def _add(self, field: str, name: str, column: pa.Array) -> None:
        """Where several columns feed a field, the first with a value wins and the others go to `extra`."""
        if field not in ("timestamp", "variant", "repeat", "valid", "simulated", "temperature"):
            column = column.cast(pa.string())
        if field != "raw_response" and pa.types.is_string(column.type):
            column = blank_to_null(column)
        if field not in self.columns:
            self.columns[field] = column
            return
        column = column.cast(pa.string())
        self.keep(name, column, pc.not_equal(self.text(field), column))
        self.fill(field, column)


def _nested(text: str) -> Any:
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            return parse(text)
    return text


def _members(text: str | None) -> dict[str, object]:
    if text is None:
        return {}
    value = _nested(text)
    return value if isinstance(value, dict) else {"extra": value}


def _follow(column: pa.Array, path: list[str]) -> pa.Array:
    def inner(text: str) -> str | None:
        value: Any = text
        for step in path:
            value = _nested(value) if isinstance(value, str) else value
            if isinstance(value, dict):
                alike = (each for name, each in value.items() if name_key(name) == name_key(step))
                value = value[step] if step in value else next(alike, None)
            elif (
                isinstance(value, list) and step.removeprefix("-").isdecimal() and -len(value) <= int(step) < len(value)
            ):
                value = value[int(step)]
            else:
                return None
        return as_text(value)

    return map_distinct(column.cast(pa.string()), inner)
