"""The Python functions that the dbt models call. Each takes a column at a time, and sees a repeated value once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import duckdb
import pyarrow as pa
from duckdb.func import PythonUDFType
from duckdb.sqltypes import BOOLEAN, VARCHAR

from prism_core.spellings import spelling_key
from prism_core.stories import story_key
from prism_ingest.answers import Reading, is_neither, read_tool_choice
from prism_ingest.answers.batches import Answer, BatchReader
from prism_ingest.readers.columns import in_one_piece

_READING = {name: BOOLEAN if name.startswith("is_") else VARCHAR for name in Reading._fields}
_ARROW_READING = pa.struct({name: pa.bool_() if name.startswith("is_") else pa.string() for name in Reading._fields})
_READER = BatchReader()
_PART_BYTES = 8 * 2**20


def register_functions(connection: duckdb.DuckDBPyConnection) -> None:
    """Make the functions callable on a connection and its cursors. They are not stored in the warehouse."""
    arrow, reading = PythonUDFType.ARROW, connection.struct_type(_READING)
    connection.create_function("spelling_key", _spelling_keys, [VARCHAR], VARCHAR, type=arrow)
    connection.create_function("story_key", _story_keys, [VARCHAR], VARCHAR, type=arrow)
    connection.create_function("is_neither", _neithers, [VARCHAR], BOOLEAN, type=arrow)
    # With side effects declared, the engine does not call it again for each field that a query takes from its result.
    connection.create_function("read_answer", _readings, [VARCHAR] * 7, reading, type=arrow, side_effects=True)
    connection.create_function("read_tool_choice", _tool_choices, [VARCHAR] * 5, reading, type=arrow, side_effects=True)


def _spelling_keys(texts: pa.ChunkedArray) -> pa.Array:
    return _keys(spelling_key, texts)


def _story_keys(texts: pa.ChunkedArray) -> pa.Array:
    return _keys(story_key, texts)


def _keys(key: Callable[[str], str], texts: pa.ChunkedArray) -> pa.Array:
    encoded = in_one_piece(texts).dictionary_encode()
    return pa.array(map(key, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _neithers(texts: pa.ChunkedArray) -> pa.Array:
    return pa.array(map(is_neither, _repeating(texts)), pa.bool_())


def _readings(
    texts: pa.ChunkedArray,
    finish_reasons: pa.ChunkedArray,
    codes_a: pa.ChunkedArray,
    codes_b: pa.ChunkedArray,
    spellings: pa.ChunkedArray,
    texts_a: pa.ChunkedArray,
    texts_b: pa.ChunkedArray,
) -> pa.Array:
    columns = (texts, finish_reasons, codes_a, codes_b, spellings, texts_a, texts_b)
    parts = (_READER.read(list(map(Answer, *part))) for part in _in_parts(*columns))
    return _as_column(chain.from_iterable(parts))


def _tool_choices(
    tool_calls: pa.ChunkedArray,
    texts: pa.ChunkedArray,
    tools_a: pa.ChunkedArray,
    tools_b: pa.ChunkedArray,
    finish_reasons: pa.ChunkedArray,
) -> pa.Array:
    parts = (map(read_tool_choice, *part) for part in _in_parts(tool_calls, texts, tools_a, tools_b, finish_reasons))
    return _as_column(chain.from_iterable(parts))


def _in_parts(*columns: pa.ChunkedArray) -> Iterator[list[list[str]]]:
    """Yield the columns' values, a few rows at a time if they are long, since reading copies a text several times."""
    rows, size = len(columns[0]), max(column.nbytes for column in columns)
    step = max(1, rows * _PART_BYTES // max(size, _PART_BYTES))
    for start in range(0, rows, step):
        yield [_repeating(column.slice(start, step)) for column in columns]


def _as_column(readings: Iterable[Reading]) -> pa.Array:
    distinct: dict[Reading, int] = {}
    indices = [distinct.setdefault(reading, len(distinct)) for reading in readings]
    return pa.array(list(distinct), _ARROW_READING).take(pa.array(indices, pa.int32()))


def _repeating(column: pa.ChunkedArray) -> list[str]:
    """Return a column's values, making each distinct one once."""
    encoded = in_one_piece(column).dictionary_encode()
    return list(encoded.dictionary.to_numpy(zero_copy_only=False)[encoded.indices.to_numpy()])
