"""Tells, without starting dbt, what has changed since the last whole and tested build.

Such a build leaves a row in meta.build_record. Any later dbt run on our models removes it (macros/build_status.sql),
so a build that fails or is killed is followed by one that runs every node.
"""

import hashlib
from importlib.metadata import version

import duckdb

from prism_core.project import logic_digest, project_digest

DERIVED_SCHEMAS = ("seeds", "staging", "intermediate", "marts")

_LIBRARIES = ("dbt-core", "dbt-duckdb", "duckdb", "great-expectations", "numpy", "pandas")
_IS_DERIVED = f"database_name = current_database() and schema_name in {DERIVED_SCHEMAS}"
_TABLES = """select format('"{}"."{}"', schema_name, replace(table_name, '"', '""')), sql from duckdb_tables()"""
# The comment has the checksum of the view's SQL, and is lost when the view is replaced (macros/materializations.sql).
_VIEWS = "select view_name, coalesce(comment, sql) from duckdb_views()"
_RECORD = """
select digest, source_rows from meta.build_record, meta.last_build where is_complete and logic_digest = ?
"""


def code_version() -> tuple[str, ...]:
    """Identify the project and the libraries that compute the marts."""
    return project_digest(), *map(version, _LIBRARIES)


def record_build(connection: duckdb.DuckDBPyConnection) -> None:
    rows = _source_rows(connection)
    connection.execute(
        "create or replace table meta.build_record as select ? as digest, map(?, ?) as source_rows",
        [_digest(connection), list(rows), list(rows.values())],
    )


def changed_sources(connection: duckdb.DuckDBPyConnection) -> list[str] | None:
    """Return the tables of raw and decisions that have new rows, or None if nothing built can be relied on."""
    try:
        record = connection.execute(_RECORD, [logic_digest()]).fetchone()
    except duckdb.CatalogException:
        return None
    if record is None or record[0] != _digest(connection):
        return None
    return [table for table, rows in _source_rows(connection).items() if rows != record[1].get(table)]


def is_up_to_date(connection: duckdb.DuckDBPyConnection) -> bool:
    """Whether a build would change nothing."""
    is_current = connection.execute("select status from meta.status").fetchall() == [("current",)]
    return is_current and changed_sources(connection) is not None


def _source_rows(connection: duckdb.DuckDBPyConnection) -> dict[str, int]:
    """These tables only grow, so their sizes show every change. The rest of raw counts only through raw.files."""
    decisions = connection.execute(
        """select 'decisions.' || table_name from duckdb_tables()
        where database_name = current_database() and schema_name = 'decisions' order by all"""
    ).fetchall()
    return _sizes(connection, ["raw.files", *(table for (table,) in decisions)])


def _digest(connection: duckdb.DuckDBPyConnection) -> str:
    views = connection.execute(f"{_VIEWS} where {_IS_DERIVED} order by all").fetchall()
    tables = connection.execute(f"{_TABLES} where {_IS_DERIVED} order by all").fetchall()
    rows = _sizes(connection, [name for name, _ in tables])
    return hashlib.sha256(repr((code_version(), views, tables, rows)).encode()).hexdigest()


def _sizes(connection: duckdb.DuckDBPyConnection, tables: list[str]) -> dict[str, int]:
    return {table: connection.execute(f"select count(*) from {table}").fetchall()[0][0] for table in tables}
