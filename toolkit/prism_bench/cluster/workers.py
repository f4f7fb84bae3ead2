"""What every task checks on its node, and how it reports a fault there."""

import hashlib
import os
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import duckdb

from prism_core.errors import InputError, PrismError
from prism_core.project import package_dir, project_digest
from prism_core.storage.kept_open import kept_open
from prism_core.storage.warehouse import connect

Result = TypeVar("Result")


@cache
def release() -> str:
    """Identify all that decides a task's rows. Keys are DuckDB's hashes, so its version is part of that."""
    packages = [package_dir(name) for name in ("prism_core", "prism_ingest", "prism_bench")]
    files = [path for package in packages for suffix in ("py", "sql") for path in package.rglob(f"*.{suffix}")]
    bundled = package_dir("prism_core") / "dbt_project"  # only a wheel has it there
    texts = sorted(path.read_bytes().replace(b"\r", b"") for path in files if bundled not in path.parents)
    code = hashlib.sha256(b"\0".join([*texts, project_digest().encode()])).hexdigest()[:8]
    return f"code {code} with DuckDB {duckdb.__version__}"


def run_task(drivers_release: str, function: Callable[..., Result], *arguments: object) -> Result:
    node = socket.gethostname()
    if release() != drivers_release:
        raise InputError(
            f"A worker on {node} has another release of prism-warehouse: {release()}, where this machine has "
            f"{drivers_release}. Install the same on every node, and start Ray there again. Nothing was stored."
        )
    try:
        return function(*arguments)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise PrismError(
            f"A worker on {node} failed: {error}\n"
            "Mend the cause, such as a full disk or a missing permission, and run the command again."
        ) from None


def attempt_folder(pending: Path) -> Path:
    """Make a folder for this attempt alone. Ray may run a task twice, and only the attempt that it returns counts."""
    folder = pending / uuid4().hex
    try:
        folder.mkdir()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise InputError(
            f"A worker on {socket.gethostname()} cannot see or write to {pending.parent}. Every node needs that "
            "folder under that path: keep the warehouse on shared storage, or make NAME.duckdb.parts a link to a "
            "folder there. Nothing was stored."
        ) from None
    return folder


@contextmanager
def opened_here(extract: Path) -> Iterator[Path]:
    """Copy a scratch warehouse to this node's own disk, and keep it open on the one core that Ray gave the task."""
    with tempfile.TemporaryDirectory(prefix="prism-") as scratch:
        warehouse = Path(shutil.copy(extract, scratch))
        with kept_open(warehouse):
            with connect(warehouse) as connection:
                connection.execute("set global threads = 1")
            yield warehouse


def flush(path: Path) -> None:
    """Make sure that a file is on the disk before the warehouse counts on it."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
