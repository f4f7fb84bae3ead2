"""Reads Parquet a batch at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from prism_ingest.fields import Fields
from prism_ingest.readers import limits
from prism_ingest.readers.base import Batch, Integers, Reading, UnreadableError
from prism_ingest.readers.columns import json_objects, map_distinct, null_where
from prism_ingest.readers.json_values import as_text, dump
from prism_ingest.readers.streams import Content

PARQUET_MAGIC = b"PAR1"

# Dictionaries shrink repeated codes far more than gzip can.
_TEXT_EXPANSION = 10_000
_BATCH_BYTES = 32 * limits.MIB


def open_parquet(content: Content, fields: Fields) -> Reading:
    return Reading("parquet", _batches(content, fields))


def _batches(content: Content, fields: Fields) -> Iterator[Batch]:
    try:
        with content.path.open("rb") as stream:
            metadata = pq.read_metadata(stream)
            if metadata.num_columns > limits.COLUMNS:
                raise limits.too_wide()
            first_row, unpacked = 1, 0
            for table in _tables(stream, metadata, content.size):
                ends = np.cumsum(_row_sizes(table, first_row))
                unpacked += int(ends[-1])
                limits.check_expansion(content.size, unpacked, _TEXT_EXPANSION)
                cuts = [0, *(np.flatnonzero(np.diff(ends // _BATCH_BYTES)) + 1), len(table)]
                for start, end in pairwise(cuts):
                    yield _batch(table.slice(start, end - start), first_row + start, fields)
                first_row += len(table)
                content.advance(first_row / max(metadata.num_rows, 1))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise UnreadableError(
            f"the Parquet data is cut off or damaged ({str(error).strip()}). Copy or write the file again."
        ) from error


def _tables(stream: object, metadata: pq.FileMetaData, size: int) -> Iterator[pa.RecordBatch]:
    # Text stays in its dictionary until we know how large it will be.
    leaves = [metadata.schema.column(index) for index in range(metadata.num_columns)]
    text = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY" and leaf.path == leaf.name]
    file = pq.ParquetFile(stream, metadata=metadata, read_dictionary=text, buffer_size=limits.MIB, pre_buffer=False)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limits.check_expansion(size, sum(group.total_byte_size for group in groups))
    for index, group in enumerate(groups):
        rows = min(limits.BATCH_ROWS, _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
        rows = max(1, min(rows, _BATCH_BYTES // (8 * max(len(leaves), 1))))
        yield from filter(len, file.iter_batches(rows, row_groups=[index], use_threads=False))


def _row_sizes(table: pa.RecordBatch, first_row: int) -> Integers:
    sizes = np.full(len(table), table.num_columns, np.int64)
    for column in table.columns:
        if pa.types.is_dictionary(column.type) and _is_text(column.type.value_type):
            sizes += pc.binary_length(column.dictionary).take(column.indices).fill_null(0).to_numpy()
    if sizes.max() > limits.RECORD_BYTES:
        raise limits.too_long(first_row + int(sizes.argmax()))
    return sizes


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _batch(table: pa.RecordBatch, first_row: int, fields: Fields) -> Batch:
    wanted, others = {}, {}
    broken: dict[int, str] = {}
    for name, column in zip(table.schema.names, table.columns, strict=True):
        if name in wanted:
            raise UnreadableError(f"two columns are named {name!r}. Rename or remove one.")
        column = _plain(column, name, broken)
        if not fields.wants(name):
            others[name] = _as_json(column)
        elif pa.types.is_nested(column.type):
            wanted[name] = pa.array(map(as_text, column.to_pylist()), pa.string())
        else:
            wanted[name] = column

    def text(row: int) -> str:
        cells = {name: column[row : row + 1].cast(pa.string())[0].as_py() for name, column in wanted.items()}
        return dump(cells | {name: column[row].as_py() for name, column in others.items()})

    return Batch(
        np.arange(first_row, first_row + len(table)), wanted, json_objects(others), text, broken, tuple(others)
    )


def _plain(column: pa.Array, name: str, broken: dict[int, str]) -> pa.Array:
    """Reduce Parquet's many types to text, numbers, booleans, timestamps and nested values."""
    if isinstance(column, pa.ExtensionArray):
        is_uuid = column.type.extension_name == "arrow.uuid"
        column = (
            pa.array([each and str(each) for each in column.to_pylist()], pa.string()) if is_uuid else column.storage
        )
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if kind in (pa.float32(), pa.float64()):
        return null_where(column, pc.is_nan(column))  # how pandas writes a missing value
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_nested(kind):
        return column
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except pa.ArrowInvalid:
        values = column.cast(pa.binary()).to_pylist()
        texts = [value if value is None else value.decode(errors="backslashreplace") for value in values]
        for row, (value, decoded) in enumerate(zip(values, texts, strict=True)):
            if decoded and decoded.encode() != value:
                broken[row] = f"The column {name!r} has bytes that are not UTF-8. Write it as text."
        return pa.array(texts, pa.string())
    return text


def _as_json(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        return pa.array([None if value is None else dump(value) for value in column.to_pylist()], pa.string())
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        return column.cast(pa.string())
    return map_distinct(column.cast(pa.string()) if pa.types.is_timestamp(column.type) else column, dump)
