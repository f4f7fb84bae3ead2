"""The Python functions that the dbt models call. Each takes a column at a time, and sees a repeated value once."""

import pyarrow as pa
from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType
from duckdb.sqltypes import VARCHAR

from prism_ingest.spellings import spelling_key


def register_functions(connection: DuckDBPyConnection) -> None:
    """Make the functions callable on a connection and its cursors. They are not stored in the warehouse."""
    connection.create_function("spelling_key", _spelling_keys, [VARCHAR], VARCHAR, type=PythonUDFType.ARROW)


def _spelling_keys(texts: pa.ChunkedArray) -> pa.Array:
    encoded = texts.combine_chunks().dictionary_encode()
    return pa.array(map(spelling_key, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)
