"""Copies what some runs are built from into a scratch warehouse, so that dbt can build them apart from the rest."""

from collections.abc import Collection
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_core.storage.parts import last_folder, list_parts
from prism_core.storage.warehouse import CATALOG, connect, sql_text

_PER_RUN = ("raw.records", "raw.parts")

# The ledger and the decisions are small, and go whole: any run's spellings depend on every file's declarations.
_TABLES = """
select schema_name || '.' || table_name from duckdb_tables()
where database_name = 'extract' and schema_name in ('raw', 'decisions') and table_name <> 'rejections'
"""


def write_extract(connection: DuckDBPyConnection, run_keys: Collection[int], path: Path) -> None:
    """Make a new warehouse at `path` with these runs' records, committed or not. Parts are listed, not copied."""
    with connect(path):
        pass
    keys = ", ".join(map(str, run_keys))
    with connection.cursor() as cursor:
        cursor.execute(f"use {CATALOG}; attach {sql_text(path.absolute())} as extract (type duckdb)")
        try:
            folder = last_folder(cursor)
            cursor.execute("use extract; begin")
            for (table,) in cursor.execute(_TABLES).fetchall():
                wanted = f"run_key in ({keys})" if table in _PER_RUN else "true"
                cursor.execute(f"insert into {table} by name from {CATALOG}.{table} where {wanted}")
            if folder:
                list_parts(cursor, folder)
            cursor.execute("commit; checkpoint extract")
        finally:
            cursor.close()  # rolls back whatever failed
            connection.execute("detach extract")
