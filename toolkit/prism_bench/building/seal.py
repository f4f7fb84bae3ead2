"""Tells, without starting dbt, that a build would change nothing.

A whole, tested build leaves a seal: a digest of the project, the libraries and what was built. Every later dbt run
on our models breaks it (macros/build_status.sql), and so does any change to those three.
"""

import hashlib
from importlib.metadata import version

import duckdb

from prism_core.project import logic_digest, project_digest

_LIBRARIES = ("dbt-core", "dbt-duckdb", "duckdb", "great-expectations")
_SEAL = "select digest from meta.seal, meta.status, meta.last_build where status = 'current' and logic_digest = ?"
_DERIVED = "database_name = current_database() and schema_name in ('seeds', 'staging', 'intermediate', 'marts')"


def write_seal(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("create or replace table meta.seal as select ? as digest", [_digest(connection)])


def is_sealed(connection: duckdb.DuckDBPyConnection) -> bool:
    try:
        sealed = connection.execute(_SEAL, [logic_digest()]).fetchall()
    except duckdb.CatalogException:
        return False
    return bool(sealed) and sealed == [(_digest(connection),)]


def _digest(connection: duckdb.DuckDBPyConnection) -> str:
    views = connection.execute(f"select view_name from duckdb_views() where {_DERIVED} order by all").fetchall()
    tables = connection.execute(
        f"""select format('"{{}}"."{{}}"', schema_name, replace(table_name, '"', '""')), sql
        from duckdb_tables() where {_DERIVED} order by all"""
    ).fetchall()
    rows = [connection.execute(f"select count(*) from {name}").fetchall() for name, _ in tables]
    state = (project_digest(), [version(library) for library in _LIBRARIES], views, tables, rows)
    return hashlib.sha256(repr(state).encode()).hexdigest()
