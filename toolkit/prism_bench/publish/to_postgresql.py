"""Publishes to PostgreSQL, by replacing the rows of every table in one transaction.

Dropping, truncating or renaming a table would wait for its readers, block the next ones, and lose their views and
grants. dlt's destination replaces tables in those ways, and one at a time, so it does not serve here.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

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
select
    relname,
    coalesce(obj_description(pg_class.oid, 'pg_class'), '') as comment,
    array(select attname::text from pg_attribute where attrelid = pg_class.oid and not attisdropped) as columns,
    pg_has_role(relowner, 'usage') as is_owned,
    relreplident = 'd'
    and not exists (select from pg_index where indrelid = pg_class.oid and indisprimary)
    and exists (
        select from pg_publication_tables inner join pg_publication using (pubname)
        where schemaname = nspname and tablename = relname and pubdelete
    ) as needs_identity
from pg_class inner join pg_namespace on relnamespace = pg_namespace.oid where nspname = %s
"""
# Logical replication refuses to delete rows that it cannot identify, and a mart has no key here.
_IDENTITY = SQL("replica identity full")


class _Relation(NamedTuple):
    name: str
    comment: str
    columns: list[str]
    is_owned: bool
    needs_identity: bool


def write(tables: list[StagedTable], target: Target) -> str:
    schema, by_name = target.schema, {table.name: table for table in tables}
    with _connected(target.to) as connection:
        place = f"schema {schema} of database {connection.info.dbname} on {connection.info.host}"
        for relation in _earlier_tables(connection, schema, tables).values():
            _alter(connection, schema, relation, by_name.get(relation.name))
        with connection.transaction():
            if not _lock(connection, schema):
                raise PrismError(f"Another command is publishing to {place}. Run this one again when it ends.")
            existing = _earlier_tables(connection, schema, tables)
            if not connection.execute("select from pg_namespace where nspname = %s", [schema]).fetchall():
                connection.execute(SQL("create schema {}").format(Identifier(schema)))
            for name in existing:
                connection.execute(SQL("delete from {}").format(Identifier(schema, name)))
            for table in tables:
                _fill(connection, schema, table, existing.get(table.name))
        for name in sorted(existing.keys() - by_name.keys()):
            _drop(connection, schema, name)
    return place


def _lock(connection: Connection, schema: str) -> bool:
    """Keep other publications out until the transaction ends. Behind a pooler, a session's lock would outlive us."""
    [(is_alone,)] = connection.execute("select pg_try_advisory_xact_lock(hashtext(%s))", [f"{LISTING} {schema}"])
    return bool(is_alone)


def _drop(connection: Connection, schema: str, name: str) -> None:
    """A table that is in use, or is another role's, stays behind, empty. So does one that was published again."""
    listed = SQL("select from {} where mart = %s").format(Identifier(schema, LISTING))
    with suppress(psycopg.Error), connection.transaction():
        if _lock(connection, schema) and not connection.execute(listed, [name]).fetchall():
            _unless_in_use(connection, SQL("drop table {}").format(Identifier(schema, name)))


@contextmanager
def _connected(address: str) -> Iterator[Connection]:
    """Connect, and turn the driver's errors, which can quote the address, into ours."""
    try:
        given = conninfo_to_dict(address)
    except (psycopg.Error, UnicodeError):
        raise InputError("The PostgreSQL address is malformed. Write it like postgresql://user@host:5432/db.") from None
    patience = given.get("connect_timeout") or os.environ.get("PGCONNECT_TIMEOUT") or 30
    advice = "Check the address and the password (PGPASSWORD or ~/.pgpass)."
    try:
        # A pooler may give each transaction another server connection, which would lack a prepared statement.
        with psycopg.connect(
            address, autocommit=True, client_encoding="utf8", connect_timeout=patience, prepare_threshold=None
        ) as connection:
            advice = "Mend that cause on the server, and run the command again."
            yield connection
    except psycopg.Error as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        for secret in filter(None, (given.get("password"), os.environ.get("PGPASSWORD"))):
            cause = cause.replace(str(secret), "***")
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            advice = (
                "The role needs CREATE on the schema (on the database, to make the schema), and SELECT, INSERT and "
                "DELETE on the earlier tables. To add columns to those it must own them: publish once as their owner."
            )
        raise PrismError(
            f"Cannot publish to PostgreSQL: {cause}. Any earlier publication is still in place. {advice}"
        ) from None


def _earlier_tables(connection: Connection, schema: str, tables: list[StagedTable]) -> dict[str, _Relation]:
    """Return the tables that a publication made, and refuse to go on if another is in the way."""
    relations = [_Relation(*row) for row in connection.execute(_RELATIONS, [schema])]
    names = {*mart_descriptions(), LISTING}  # a table that a user renamed keeps its comment, but is theirs
    ours = {each.name: each for each in relations if each.name in names and each.comment.endswith(_MARK)}
    if taken := ({each.name for each in relations} - ours.keys()) & {table.name for table in tables}:
        raise InputError(
            f"The schema {schema} has a table {min(taken)} that no publication made, so it was left alone. "
            "Choose another schema with --schema."
        )
    return ours


def _alter(connection: Connection, schema: str, relation: _Relation, table: StagedTable | None) -> None:
    """Give an earlier table what it lacks. That needs the table alone, so it is done apart and briefly."""
    changes: list[psycopg.sql.Composable] = [_IDENTITY] if relation.needs_identity else []
    if table:
        missing = (column for column in table.types if column not in relation.columns)
        changes += [SQL("add column if not exists {}").format(_definition(table, column)) for column in missing]
    if not changes:
        return
    statement = SQL("alter table {} {}").format(Identifier(schema, relation.name), SQL(", ").join(changes))
    deadline = time.monotonic() + wait_seconds()
    while not _unless_in_use(connection, statement):
        if time.monotonic() >= deadline:
            raise PrismError(
                f"{schema}.{relation.name} needs {'a replica identity' if relation.needs_identity else 'new columns'}, "
                "but a reader has a transaction open on it. The earlier publication is still in place. "
                "Run the command again when that ends, or raise PRISM_LOCK_WAIT."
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


def _fill(connection: Connection, schema: str, table: StagedTable, earlier: _Relation | None) -> None:
    name = Identifier(schema, table.name)
    if earlier is None:
        definitions = SQL(", ").join(_definition(table, column) for column in table.types)
        connection.execute(SQL("create table {} ({})").format(name, definitions))
        connection.execute(SQL("alter table {} {}").format(name, _IDENTITY))
    if earlier is None or earlier.is_owned:  # nobody else may comment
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
