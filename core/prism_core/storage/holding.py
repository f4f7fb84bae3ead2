"""Keeps the warehouse file open through the steps of one command, so that no reader gets in between them.

DuckDB locks a file for as long as it is attached. A hold keeps one named in-memory database alive, which every
connection of this process then joins, dbt's included. The first of them attaches the file.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import duckdb

from prism_core.storage.locks import real_path, writer_lock

_HELD: dict[Path, str] = {}


@contextmanager
def hold(path: Path) -> Iterator[None]:
    """Keep off other writers, and from the file's first use also readers. Blocks can nest."""
    from prism_bench.building.sql_functions import register_functions  # slow to import, and readers never need it

    with writer_lock(path):
        if held_database(path):
            yield
            return
        file, name = real_path(path), f":memory:{uuid4().hex}"
        with duckdb.connect(name) as keeper:
            register_functions(keeper)  # a database takes each once, from a connection that outlives their use
            _HELD[file] = name
            try:
                yield
            finally:
                del _HELD[file]


def held_database(path: Path) -> str | None:
    """Return what to pass to `duckdb.connect` while this process holds the warehouse."""
    return _HELD.get(real_path(path))
