"""Column-at-a-time helpers that the readers and the record rules share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from prism_ingest.readers.base import Integers
from prism_ingest.readers.json_values import dump


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    """Unlike `combine_chunks`, this copies nothing if there is only one."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def distinct(column: pa.Array) -> tuple[list[Any], pa.Array]:
    """Return a column's distinct values, null among them, and each row's index into them."""
    encoded = column.dictionary_encode(null_encoding="encode")
    return encoded.dictionary.to_pylist(), encoded.indices


def combinations(columns: Sequence[pa.Array]) -> tuple[list[tuple[Any, ...]], pa.Array]:
    """Return the distinct rows of some columns, in order of first appearance, and each row's index into them."""
    indices = pa.array(np.zeros(len(columns[0]), np.int64))
    for column in columns:
        if column.null_count < len(column):
            values, positions = distinct(column)
            combined = indices.to_numpy().astype(np.int64) * len(values) + positions.to_numpy()
            indices = pa.array(combined).dictionary_encode().indices
    first_rows = pc.index_in(pc.unique(indices), indices)
    return list(zip(*(column.take(first_rows).to_pylist() for column in columns), strict=True)), indices


def map_distinct(column: pa.Array, function: Callable[[Any], str | None]) -> pa.Array:
    """Turn each value into text, calling the function once for each distinct one."""
    values, indices = distinct(column)
    return pa.array([None if value is None else function(value) for value in values], pa.string()).take(indices)


def null_where(column: pa.Array, condition: pa.Array) -> pa.Array:
    if not condition.true_count:
        return column
    return pc.if_else(condition.fill_null(False), pa.scalar(None, column.type), column)


def blank_to_null(column: pa.Array) -> pa.Array:
    if column.null_count == len(column):
        return column
    data, offsets = characters(column)
    if (offsets[1:] > offsets[:-1]).all():
        initials = data.take(offsets[:-1])
        if initials.min() > ord(" ") and initials.max() < 0x80:  # the usual case, at a third of the cost
            return column
    return null_where(column, pc.or_(pc.utf8_is_space(column), pc.equal(pc.binary_length(column), 0)))


def rows_where(condition: pa.Array) -> list[int]:
    rows: list[int] = pc.indices_nonzero(condition).to_pylist() if condition.true_count else []
    return rows


def strings(data: bytes, offsets: Integers) -> pa.Array:
    """View consecutive slices of `data` as an array of bytes, without copying them."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def characters(column: pa.Array) -> tuple[NDArray[np.uint8], Integers]:
    """View the bytes of a text column, and where each value starts and the last one ends."""
    _, offset_buffer, data = column.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[column.offset : column.offset + len(column) + 1]
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def json_objects(members: Mapping[str, pa.Array]) -> pa.Array | None:
    """Join columns of JSON text into one object a row, leaving out nulls. A row of nulls gives null."""
    parts = [
        pc.binary_join_element_wise(f",{dump(name)}:", column, "").fill_null("")
        for name, column in sorted(members.items())
        if column.null_count < len(column)
    ]
    if not parts:
        return None
    joined = blank_to_null(pc.binary_join_element_wise(*parts, ""))
    return pc.binary_join_element_wise(pc.binary_replace_slice(joined, 0, 1, "{"), "}", "")
