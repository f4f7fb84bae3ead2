"""Gives a reader of an earlier release's warehouse today's marts, even where the file cannot be written."""

import atexit
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from pathlib import Path

import duckdb

from prism_bench.building.build import build
from prism_core.errors import PrismError
from prism_core.storage.kept_open import kept_open, shared_database
from prism_core.storage.locks import real_path
from prism_core.storage.parts import own_folder
from prism_core.storage.warehouse import NeedsUpgradeError, connect, sql_text


@contextmanager
def connect_to_marts(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a warehouse read-only. One of an earlier release is upgraded and built first."""
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(connect(path, read_only=True))
        except NeedsUpgradeError:
            connection = stack.enter_context(connect(_brought_up_to_date(path), read_only=True))
        yield connection


def _brought_up_to_date(path: Path) -> Path:
    """Upgrade and build the warehouse, or failing that a temporary copy, and return the one to read."""
    file = real_path(path)
    if all(os.access(each, os.W_OK) for each in (file, file.parent, path.parent)):
        is_ours = shared_database(path) is not None
        with kept_open(path):
            if is_ours or _is_free(file):
                build(path)
                return path
    return _built_copy(path, file.stat().st_mtime_ns)


def _is_free(file: Path) -> bool:
    try:
        with duckdb.connect() as connection:
            connection.execute(f"attach {sql_text(file)} as tried (type duckdb, read_write)")
    except duckdb.Error:
        return False
    return True


@cache
def _built_copy(path: Path, _modified_at: int) -> Path:
    print(
        f"{path} is from an earlier release, and is read-only or in use, so a temporary copy is upgraded and read. "
        "`prism build` on a file that it can write does that once and for all.",
        file=sys.stderr,
    )
    file, folder = real_path(path), Path(tempfile.mkdtemp(prefix="prism-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        for part in (file, file.with_name(f"{file.name}.wal")):
            if part.exists():
                shutil.copyfile(part, folder / part.name)
        if own_folder(file).is_dir():
            own_folder(folder / file.name).symlink_to(own_folder(file))
    except OSError as error:
        raise PrismError(f"Cannot copy {path} to {folder}: {error.strerror}. Set TMPDIR to a larger disk.") from error
    copy = folder / file.name
    with redirect_stderr(io.StringIO()), connect(copy):  # the user's own file is not the one upgraded
        pass
    build(copy)
    return copy
