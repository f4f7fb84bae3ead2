"""Publishes to PostgreSQL, by replacing the rows of every table in one transaction.

Dropping, truncating or renaming a table would wait for its readers, block the next ones, and lose their views and
grants. dlt's destination replaces tables in those ways, and one at a time, so it does not serve here.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL, Identifier, Literal

from prism_bench.export.descriptions import mart_descriptions
from prism_bench.publish.staged import LISTING, StagedTable, scratch_connection
from prism_bench.publish.target import Target
from prism_core.errors import InputError, PrismError
from prism_core.storage.locks import wait_seconds
from prism_core.storage.warehouse import sql_text

Connection = psycopg.Connection[Any]

_MARK = " Published by PRISM Warehouse."
_TYPES = {
    **{name: name for name in ("BOOLEAN", "INTEGER", "BIGINT", "DATE", "TIMESTAMP")},
    **{"VARCHAR": "TEXT", "JSON": "TEXT", "DOUBLE": "DOUBLE PRECISION"},
}
_RELATIONS = """
select relname, coalesce(obj_description(pg_class.oid, 'pg_class'), '') as comment,
    array(select attname::text from pg_attribute where attrelid = pg_class.oid and not attisdropped) as columns
from pg_class inner join pg_namespace on relnamespace = pg_namespace.oid where nspname = %s
"""


def write(tables: list[StagedTable], target: Target) -> str:
    with _connected(target.to) as connection:
        place = f"schema {target.schema} of database {connection.info.dbname} on {connection.info.host}"
        [(is_alone,)] = connection.execute("select pg_try_advisory_lock(hashtext(%s))", [f"{LISTING} {target.schema}"])
        if not is_alone:
            raise PrismError(f"Another command is publishing to {place}. Run this one again when it ends.")
        existing = _earlier_tables(connection, target.schema, tables)
        retired = sorted(existing.keys() - {table.name for table in tables})
        for table in tables:
            _add_columns(connection, target.schema, table, existing.get(table.name))
        with connection.transaction():
            if not connection.execute("select from pg_namespace where nspname = %s", [target.schema]).fetchall():
                connection.execute(SQL("create schema {}").format(Identifier(target.schema)))
            for name in existing:
                connection.execute(SQL("delete from {}").format(Identifier(target.schema, name)))
            for table in tables:
                _fill(connection, target.schema, table, is_new=table.name not in existing)
        for name in retired:
            with suppress(psycopg.Error):  # one that is in use stays, empty, until next time
                _unless_in_use(connection, SQL("drop table {}").format(Identifier(target.schema, name)))
    return place


@contextmanager
def _connected(address: str) -> Iterator[Connection]:
    """Connect, and turn the driver's errors, which can quote the address, into ours."""
    try:
        given = conninfo_to_dict(address)
    except (psycopg.Error, UnicodeError):
        raise InputError("The PostgreSQL address is malformed. Write it like postgresql://user@host:5432/db.") from None
    patience = given.get("connect_timeout") or os.environ.get("PGCONNECT_TIMEOUT") or 30
    try:
        with psycopg.connect(address, autocommit=True, client_encoding="utf8", connect_timeout=patience) as connection:
            yield connection
    except psycopg.Error as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        for secret in filter(None, (given.get("password"), os.environ.get("PGPASSWORD"))):
            cause = cause.replace(str(secret), "***")
        raise PrismError(
            f"Cannot publish to PostgreSQL: {cause}. Any earlier publication is still in place. Check the address, "
            "the password (PGPASSWORD or ~/.pgpass) and that the user may create the schema or write to it."
        ) from None


def _earlier_tables(connection: Connection, schema: str, tables: list[StagedTable]) -> dict[str, list[str]]:
    """Return the columns of each table that a publication made, and refuse to go on if another is in the way."""
    relations = connection.execute(_RELATIONS, [schema]).fetchall()
    names = {*mart_descriptions(), LISTING}  # a table that a user renamed keeps its comment, but is theirs
    ours = {name: columns for name, comment, columns in relations if name in names and comment.endswith(_MARK)}
    if taken := ({name for name, _, _ in relations} - ours.keys()) & {table.name for table in tables}:
        raise InputError(
            f"The schema {schema} has a table {min(taken)} that no publication made, so it was left alone. "
            "Choose another schema with --schema."
        )
    return ours


def _add_columns(connection: Connection, schema: str, table: StagedTable, existing: list[str] | None) -> None:
    """Give an earlier table the columns that it lacks. That needs the table alone, so it is done apart and briefly."""
    if existing is None or not (missing := [column for column in table.types if column not in existing]):
        return
    additions = SQL(", ").join(SQL("add column {}").format(_definition(table, column)) for column in missing)
    deadline = time.monotonic() + wait_seconds()
    while not _unless_in_use(connection, SQL("alter table {} {}").format(Identifier(schema, table.name), additions)):
        if time.monotonic() >= deadline:
            raise PrismError(
                f"{schema}.{table.name} needs new columns, but a reader has a transaction open on it. The earlier "
                "publication is still in place. Run the command again when that ends, or raise PRISM_LOCK_WAIT."
            )
        time.sleep(0.5)


def _unless_in_use(connection: Connection, statement: psycopg.sql.Composed) -> bool:
    """Run a statement only if it gets its lock at once, since readers would queue behind one that waits."""
    try:
        with connection.transaction():
            connection.execute("set local lock_timeout = '10ms'")
            connection.execute(statement)
    except psycopg.errors.LockNotAvailable:
        return False
    return True


def _definition(table: StagedTable, column: str) -> psycopg.sql.Composed:
    return SQL("{} {}").format(Identifier(column), SQL(_TYPES.get(table.types[column], "JSONB")))


def _fill(connection: Connection, schema: str, table: StagedTable, *, is_new: bool) -> None:
    name = Identifier(schema, table.name)
    if is_new:
        definitions = SQL(", ").join(_definition(table, column) for column in table.types)
        connection.execute(SQL("create table {} ({})").format(name, definitions))
    connection.execute(SQL("comment on table {} is {}").format(name, Literal(table.description + _MARK)))
    for column, text in table.columns.items():
        connection.execute(SQL("comment on column {}.{} is {}").format(name, Identifier(column), Literal(text)))
    statement = SQL("copy {} ({}) from stdin (format csv)").format(name, SQL(", ").join(map(Identifier, table.types)))
    with connection.cursor().copy(statement) as copy:
        for block in _as_csv(table):
            copy.write(block)


def _as_csv(table: StagedTable) -> Iterator[bytes]:
    path = table.path.with_suffix(".csv")
    cells = ", ".join(_cell(f'"{column}"', kind) for column, kind in table.types.items())
    with scratch_connection() as connection:
        connection.execute(f"copy (select {cells} from {table.source}) to {sql_text(path)} (header false)")
    with path.open("rb") as file:
        yield from iter(lambda: file.read(2**20), b"")
    path.unlink()


def _cell(column: str, kind: str) -> str:
    """PostgreSQL has no NUL character, so it becomes the replacement character. Lists become JSON."""
    if kind not in _TYPES:
        return rf"regexp_replace(to_json({column}), '((?:^|[^\\])(?:\\\\)*)\\u0000', '\1' || chr(65533), 'g')"
    return f"replace({column}, chr(0), chr(65533))" if _TYPES[kind] == "TEXT" else column
