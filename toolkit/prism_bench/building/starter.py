"""Starts a new warehouse with the part of a build that is the same for all data: seeds, views and empty tables.

The first build of a release leaves that part in the user's cache. It holds nothing of the warehouse that it came from.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from prism_bench.building.cache import cache_file, replacing
from prism_bench.building.changes import DERIVED_SCHEMAS, code_version
from prism_core.storage.quoting import sql_name, sql_text
from prism_core.storage.warehouse import CATALOG, OLDEST_CLIENT

_SCHEMAS = "select schema_name from duckdb_schemas() where database_name = ? and not internal"


def is_unbuilt(connection: duckdb.DuckDBPyConnection) -> bool:
    return not any(name in DERIVED_SCHEMAS for (name,) in connection.execute(_SCHEMAS, [CATALOG]).fetchall())


def copy_starter(connection: duckdb.DuckDBPyConnection) -> bool:
    """Copy the starter into an unbuilt warehouse, and return whether there was one to copy."""
    if not (path := _path()).is_file():
        return False
    try:
        with _attached(connection, "starter", path, "read_only"), connection.cursor() as cursor:
            cursor.execute(f"use {CATALOG}; begin; copy from database starter to {CATALOG}; commit")
    except duckdb.Error:
        return False
    return True


def save_starter(connection: duckdb.DuckDBPyConnection, nodes: Iterable[Any]) -> None:
    """Make the starter from a warehouse's first build, given dbt's nodes in the order in which they ran."""
    # It is put together in memory, so that the file never has even the names of a user's own tables.
    with suppress(OSError, duckdb.Error), _attached(connection, "draft", ":memory:"):
        connection.execute(f"copy from database {CATALOG} to draft (schema)")
        for (schema,) in connection.execute(_SCHEMAS, ["draft"]).fetchall():
            if schema not in DERIVED_SCHEMAS:
                connection.execute(f"drop schema draft.{sql_name(schema)} cascade")
        for table in _constant_tables(nodes):
            connection.execute(f"insert into draft.{table} from {CATALOG}.{table}")
        with (
            replacing(_path()) as file,
            _attached(connection, "starter", file, f"storage_version '{OLDEST_CLIENT}'"),
        ):
            connection.execute("copy from database draft to starter")


def _constant_tables(nodes: Iterable[Any]) -> Iterator[str]:
    """Yield the seeds, and the tables that are made from no source."""
    constant: set[str] = set()
    for node in nodes:
        if node.resource_type in ("seed", "model") and constant.issuperset(node.depends_on_nodes):
            constant.add(node.unique_id)
            if node.config.materialized != "view":
                yield f"{node.schema}.{node.alias}"


def _path() -> Path:
    return cache_file(code_version(), ".starter")


@contextmanager
def _attached(connection: duckdb.DuckDBPyConnection, name: str, path: Path | str, *options: str) -> Iterator[None]:
    connection.execute(f"attach {sql_text(path)} as {name} ({', '.join(['type duckdb', *options])})")
    try:
        yield
    finally:
        connection.execute(f"detach {name}")
