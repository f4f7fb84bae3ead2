"""Keeps the warehouse file open through the steps of one command, so that no reader gets in between them.

DuckDB locks a file for as long as it is attached. So one named in-memory database is kept alive, and every connection
of this process joins it, dbt's included. The first of them attaches the file.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import duckdb

from prism_core.storage.locks import real_path, writer_lock

# The file is attached under one name, so that what it is called on disk never matters.
CATALOG = "prism"

Preparation = Callable[[duckdb.DuckDBPyConnection], None]


@dataclass
class SharedDatabase:
    name: str
    """What to pass to `duckdb.connect`."""
    connection: duckdb.DuckDBPyConnection
    _prepared: set[Preparation] = field(default_factory=set)

    def prepare_once(self, prepare: Preparation) -> None:
        """Add something that all connections share and that must outlive them, such as a Python function."""
        if prepare not in self._prepared:
            prepare(self.connection)
            self._prepared.add(prepare)

    def close_file(self) -> None:
        """Release the file, whichever connections remain. Its next use opens it afresh."""
        with suppress(duckdb.Error):
            self.connection.execute(f"detach database if exists {CATALOG}")


_SHARED: dict[Path, SharedDatabase] = {}


@contextmanager
def kept_open(path: Path) -> Iterator[None]:
    """Keep off other writers, and from the file's first use also readers. Blocks can nest."""
    with writer_lock(path):
        if shared_database(path):
            yield
            return
        file, name = real_path(path), f":memory:{uuid4().hex}"
        with duckdb.connect(name) as connection:
            _SHARED[file] = SharedDatabase(name, connection)
            try:
                yield
            finally:
                _SHARED.pop(file).close_file()


def shared_database(path: Path) -> SharedDatabase | None:
    """Return the database to join while this process keeps the warehouse open."""
    return _SHARED.get(real_path(path))
