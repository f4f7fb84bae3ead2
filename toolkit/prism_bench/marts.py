"""Reads from a warehouse, holding the file only while a query runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from prism_ingest.warehouse import connect

Row = dict[str, Any]

_STATUS_WARNINGS = {
    "never built": "The marts have not been built yet. Run `prism build`.",
    "incomplete": "The last build did not finish, so the marts may mix old and new results. Run `prism build`.",
    "stale": "Files or decisions arrived after the last build, and the marts leave them out. Run `prism build`.",
}


def fetch(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
    """Run a query on an open connection, and return its rows by column name."""
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def query(warehouse: Path, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
    """Open the warehouse read-only, run one query and close it again."""
    with connect(warehouse, read_only=True) as connection:
        return fetch(connection, sql, parameters)


def status_warning(connection: duckdb.DuckDBPyConnection) -> str | None:
    """Return what a reader must be told before trusting the marts, or None when they are current."""
    [(status,)] = connection.execute("select status from meta.status").fetchall()
    return _STATUS_WARNINGS.get(status)
