"""Opens the warehouse file: creates or upgrades it, and waits for whoever holds it."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from prism_core.errors import InputError, PrismError
from prism_core.storage.kept_open import CATALOG as CATALOG
from prism_core.storage.kept_open import shared_database
from prism_core.storage.locks import is_locked_elsewhere, real_path, wait_seconds
from prism_core.storage.migration import FORMAT_VERSION as FORMAT_VERSION
from prism_core.storage.migration import awaits_first_build, migrate, schema_sql
from prism_core.storage.parts import follow_folder, require_parts
from prism_core.storage.quoting import sql_text as sql_text

DEFAULT_PATH = Path("warehouse/prism.duckdb")

OLDEST_CLIENT = "v1.5.0"
_MEMORY_LIMIT = "1GB"


class NeedsUpgradeError(PrismError):
    """A reader met a warehouse of an earlier release. Its marts must be built again before they can be read."""


def work_dir(path: Path) -> Path:
    """Return the folder beside the warehouse for logs and caches. It is safe to delete."""
    return path.with_name(f"{path.name}.work")


def require(path: Path) -> None:
    """Refuse a path with no warehouse, naming any that lie beside it."""
    if not path.exists():
        beside = [f"--warehouse {other}" for other in sorted(path.parent.glob("*.duckdb"))[:3]]
        other = f", or give {' or '.join(beside)}" if beside else " or `prism demo`"
        raise InputError(f"There is no warehouse at {path}. Make one with `prism run FILES`{other}.")


@contextmanager
def undone_if_new(path: Path) -> Iterator[None]:
    """Leave no empty warehouse behind a first command that fails."""
    file = real_path(path)
    is_new = not file.exists()
    try:
        yield
    except BaseException:
        if is_new:
            _close_if_kept(path)
            file.with_name(f"{file.name}.wal").unlink(missing_ok=True)
            file.unlink(missing_ok=True)
        raise


@contextmanager
def connect(path: Path, *, read_only: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the warehouse for the length of a `with` block. Writing creates it if need be.

    A writer upgrades a file of an earlier format. A reader of one gets NeedsUpgradeError.
    """
    shared = shared_database(path)
    with duckdb.connect(shared.name if shared else ":memory:") as connection:
        attach(connection, path, read_only=read_only)
        if read_only and awaits_first_build(connection, FORMAT_VERSION):
            raise NeedsUpgradeError(f"{path} is from an earlier release. `prism build` brings it up to date.")
        try:
            yield connection
        except Exception as error:
            if "No files found" in str(error) and "run_key=" in str(error):
                with suppress(duckdb.Error):
                    require_parts(connection, path)  # says so in our words
            raise


def attach(connection: duckdb.DuckDBPyConnection, path: Path, *, read_only: bool = False) -> None:
    """Attach the warehouse to an in-memory connection as `prism`, and make it the default."""
    is_kept = shared_database(path) is not None
    if not (is_kept and connection.execute(f"from duckdb_databases() where database_name = '{CATALOG}'").fetchall()):
        _configure(connection, path.absolute())
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give --warehouse a file, such as {path / DEFAULT_PATH.name}.")
        if read_only:
            require(path)
        elif not path.exists():
            _create(path)
        try:
            _attach_checked(connection, path, is_writer=is_kept or not read_only)
        except BaseException:
            _close_if_kept(path)
            raise
    connection.execute(f"use {CATALOG}; set enable_progress_bar = false")


def _attach_checked(connection: duckdb.DuckDBPyConnection, path: Path, *, is_writer: bool) -> None:
    # Look before opening to write, since a writer may checkpoint a file that we then refuse.
    _attach_when_free(connection, path, "read_only")
    version = _known_format(connection, path)
    if not is_writer:
        if version == FORMAT_VERSION:
            follow_folder(connection.execute(f"use {CATALOG}"), path, is_writer=False)
        return
    connection.execute(f"detach {CATALOG}")
    _attach_when_free(connection, path, "read_write")
    if (version := _known_format(connection, path)) < FORMAT_VERSION:
        try:
            migrate(connection.execute(f"use {CATALOG}"), path)
        except duckdb.Error as error:
            raise PrismError(
                f"Cannot upgrade {path} from format {version}: {error} Nothing is lost. "
                "Mend the cause, such as a full disk, and run the command again."
            ) from error
        print(
            f"Upgraded {path} from format {version} to {FORMAT_VERSION}. Its marts will be built afresh, once.",
            file=sys.stderr,
        )
    follow_folder(connection.execute(f"use {CATALOG}"), path, is_writer=True)


def _close_if_kept(path: Path) -> None:
    if shared := shared_database(path):
        shared.close_file()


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


def _create(path: Path) -> None:
    """Build the empty warehouse under another name first, so that a kill never leaves half of one."""
    target = real_path(path)  # so that a link to a file not yet made stays a link
    draft = target.with_name(f"{target.name}.{os.getpid()}.new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with duckdb.connect() as connection:
            connection.execute(f"attach {sql_text(draft)} as {CATALOG} (storage_version '{OLDEST_CLIENT}')")
            connection.execute(f"use {CATALOG}; begin")
            connection.execute(schema_sql())
            connection.execute(f"insert into meta.format values ({FORMAT_VERSION}); commit; checkpoint")
        if not path.exists():
            draft.rename(target)
    except (OSError, duckdb.Error) as error:
        raise PrismError(f"Cannot create the warehouse {path}: {error}. Choose another --warehouse.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _attach_when_free(connection: duckdb.DuckDBPyConnection, path: Path, mode: str) -> None:
    patience = wait_seconds()
    deadline = time.monotonic() + patience
    has_said = was_free = False
    while True:
        try:
            connection.execute(f"attach {sql_text(path.absolute())} as {CATALOG} (type duckdb, {mode})")
            return
        except duckdb.Error as error:
            holder = _holder(path, error)
            # Once proves nothing, since whoever had the file may have closed it just now.
            if holder is None and was_free:
                raise InputError(f"Cannot open {path} as a warehouse: {error} Check --warehouse.") from error
            if was_free := holder is None:
                continue
            if time.monotonic() >= deadline:
                raise PrismError(
                    f"Waited {patience:g} s for {path}, but {holder} still holds it. Close that connection and "
                    "run the command again, or raise PRISM_LOCK_WAIT."
                ) from error
        if not has_said:
            print(f"Waiting up to {patience:g} s for {holder} to release {path}.", file=sys.stderr)
            has_said = True
        time.sleep(0.2)


def _holder(path: Path, error: duckdb.Error) -> str | None:
    """Say who has the file open, or return None if nobody has."""
    if isinstance(error, duckdb.ResourceInUseException):
        return "another connection in this program"
    if not is_locked_elsewhere(path):
        return None
    process = re.search(r"\S+ \(PID \d+\)", str(error))  # only makes the message more helpful
    return process[0] if process else "another program"


def _known_format(connection: duckdb.DuckDBPyConnection, path: Path) -> int:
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
    return int(version)
