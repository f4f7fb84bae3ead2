"""Opens the warehouse file: creates it, checks its format, and waits for whoever holds it."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from prism_ingest.errors import InputError, PrismError
from prism_ingest.locks import wait_seconds

FORMAT_VERSION = 2
DEFAULT_PATH = Path("warehouse/prism.duckdb")

# The file is attached under one name, so that what it is called on disk never matters.
CATALOG = "prism"

_OLDEST_CLIENT = "v1.5.0"
_MEMORY_LIMIT = "1GB"


def work_dir(path: Path) -> Path:
    """Return the folder beside the warehouse for logs and caches. It is safe to delete."""
    return path.with_name(f"{path.name}.work")


def sql_text(text: object) -> str:
    """Quote a value for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def require(path: Path) -> None:
    """Refuse a path with no warehouse, naming any that lie beside it."""
    if not path.exists():
        beside = [f"--warehouse {other}" for other in sorted(path.parent.glob("*.duckdb"))[:3]]
        other = f", or give {' or '.join(beside)}" if beside else " or `prism demo`"
        raise InputError(f"There is no warehouse at {path}. Make one with `prism run FILES`{other}.")


@contextmanager
def connect(path: Path, *, read_only: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the warehouse for the length of a `with` block. Writing creates it if need be."""
    connection = duckdb.connect()
    try:
        attach(connection, path, read_only=read_only)
        yield connection
    finally:
        connection.close()


def attach(connection: duckdb.DuckDBPyConnection, path: Path, *, read_only: bool = False) -> None:
    """Attach the warehouse to an in-memory connection as `prism`, and make it the default."""
    _configure(connection, path.absolute())
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --warehouse a file, such as {path / DEFAULT_PATH.name}.")
    if read_only:
        require(path)
    elif not path.exists():
        _create(path)
    # Look before opening to write, since a writer may checkpoint a file that we then refuse.
    _attach_when_free(connection, path, "read_only")
    _check_format(connection, path)
    if not read_only:
        connection.execute(f"detach {CATALOG}")
        _attach_when_free(connection, path, "read_write")
    connection.execute(f"use {CATALOG}")


def _configure(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    settings = {
        "autoinstall_known_extensions": "false",
        "memory_limit": os.environ.get("PRISM_MEMORY_LIMIT", _MEMORY_LIMIT),
        "temp_directory": path.with_name(f"{path.name}.tmp"),
        "TimeZone": "UTC",
    }
    for name, value in settings.items():
        try:
            connection.execute(f"set global {name} = {sql_text(value)}")
        except duckdb.Error as error:
            raise InputError(f"DuckDB refused {name} = {value}. Set PRISM_MEMORY_LIMIT to a size like 4GB.") from error
    connection.execute("set enable_progress_bar = false")


def _create(path: Path) -> None:
    """Build the empty warehouse under another name first, so that a kill never leaves half of one."""
    draft = path.absolute().with_name(f"{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with duckdb.connect() as connection:
            connection.execute(f"attach {sql_text(draft)} as {CATALOG} (storage_version '{_OLDEST_CLIENT}')")
            connection.execute(f"use {CATALOG}; begin")
            connection.execute(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
            connection.execute(f"insert into meta.format values ({FORMAT_VERSION}); commit; checkpoint")
        if not path.exists():
            draft.rename(path)
    except (OSError, duckdb.Error) as error:
        raise PrismError(f"Cannot create the warehouse {path}: {error}. Choose another --warehouse.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _attach_when_free(connection: duckdb.DuckDBPyConnection, path: Path, mode: str) -> None:
    patience = wait_seconds()
    deadline = time.monotonic() + patience
    has_said = False
    while True:
        try:
            connection.execute(f"attach {sql_text(path.absolute())} as {CATALOG} (type duckdb, {mode})")
            return
        except duckdb.Error as error:
            holder = _holder(str(error))
            if holder is None:
                raise InputError(f"Cannot open {path} as a warehouse: {error} Check --warehouse.") from error
            if time.monotonic() >= deadline:
                raise PrismError(
                    f"Waited {patience:g} s for {path}, but {holder} still holds it. Close that connection and "
                    "run the command again, or raise PRISM_LOCK_WAIT."
                ) from error
        if not has_said:
            print(f"Waiting up to {patience:g} s for {holder} to release {path}.", file=sys.stderr)
            has_said = True
        time.sleep(0.2)


def _holder(message: str) -> str | None:
    """Name the program behind a lock error, or return None for any other error."""
    if found := re.search(r"(?:held in|already open in)\s+(.+?\(PID \d+\))", message, re.DOTALL):
        return found[1]
    if re.search(r"Could not set lock|used by another process", message):
        return "another program"
    if re.search(r"file handle conflict|already attached", message, re.IGNORECASE):
        return "another connection in this program"
    return None


def _check_format(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    try:
        [(version,)] = connection.execute(f"select max(version) from {CATALOG}.meta.format").fetchall()
    except duckdb.CatalogException as error:
        raise InputError(
            f"{path} is a DuckDB file, but not a PRISM warehouse, and was left untouched. Choose another --warehouse."
        ) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "It was left untouched. Upgrade prism-warehouse to open it."
        )
