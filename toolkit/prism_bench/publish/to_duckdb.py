"""Publishes a DuckDB file, by renaming a new one over the old. A reader who has the old one open keeps it."""

import shutil
from pathlib import Path

import duckdb

from prism_bench.publish.staged import LISTING, StagedTable, publishing_alone, scratch_connection
from prism_bench.publish.target import Target
from prism_core.errors import InputError
from prism_core.storage.warehouse import OLDEST_CLIENT, sql_text


def write(tables: list[StagedTable], target: Target) -> str:
    path = target.path.resolve()  # a link stays a link
    # DuckDB cannot tell a schema from a file of the same name. Then the file's own name makes `marts.runs` work.
    schema = "main" if target.path.name.partition(".")[0].lower() == target.schema else target.schema
    with publishing_alone(path):
        drafts = path.with_name(f".{path.name}.partial")
        shutil.rmtree(drafts, ignore_errors=True)  # left by a publication that was killed
        drafts.mkdir()
        try:
            if path.exists() and not _is_publication(path, drafts):
                raise InputError(f"{target.path} is not an earlier publication, so it was left alone. Give a new name.")
            _fill(drafts / "new", schema, tables)
            if path.exists():
                shutil.copymode(path, drafts / "new")
            # A reader's own changes to the old file must not be replayed on the new one.
            path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
            (drafts / "new").replace(path)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
    return str(target.path)


def _is_publication(path: Path, drafts: Path) -> bool:
    if not path.is_file():
        return False
    # Many clients lock a file that they only read. A copy of it is free.
    return not path.stat().st_size or _has_listing(path) or _has_listing(shutil.copyfile(path, drafts / "old"))


def _has_listing(path: Path) -> bool:
    with scratch_connection() as connection:
        try:
            connection.execute(f"attach {sql_text(path)} as old (type duckdb, read_only)")
        except duckdb.Error:
            return False
        return bool(connection.execute("from duckdb_tables() where table_name = ?", [LISTING]).fetchall())


def _fill(path: Path, schema: str, tables: list[StagedTable]) -> None:
    with scratch_connection() as connection:
        connection.execute(f"attach {sql_text(path)} as draft (storage_version '{OLDEST_CLIENT}')")
        connection.execute(f'create schema if not exists draft."{schema}"; begin')
        for table in tables:
            name = f'draft."{schema}"."{table.name}"'
            connection.execute(f"create table {name} as from {table.source}")
            connection.execute(f"comment on table {name} is {sql_text(table.description)}")
            for column, text in table.columns.items():
                connection.execute(f'comment on column {name}."{column}" is {sql_text(text)}')
        connection.execute("commit; checkpoint draft")
