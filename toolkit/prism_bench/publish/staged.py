"""What every writer is given, and what those that write files share."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from prism_bench.export.contents import read_parts
from prism_core.errors import PrismError
from prism_core.storage.locks import locked

LISTING = "prism_publication"
"""The table that lists a publication's marts. A place without it is someone else's, and is never replaced."""


@dataclass(frozen=True)
class StagedTable:
    """A mart in a scratch Parquet file, with its columns' DuckDB types and descriptions."""

    name: str
    path: Path
    rows: int
    types: dict[str, str]
    description: str
    columns: dict[str, str]

    @property
    def source(self) -> str:
        return read_parts([self.path])


def scratch_connection() -> duckdb.DuckDBPyConnection:
    """Open a DuckDB of its own, for copying staged tables, which it does a part at a time."""
    return duckdb.connect(config={"autoinstall_known_extensions": False, "memory_limit": "1GB", "temp_directory": ""})


def publishing_alone(path: Path) -> AbstractContextManager[None]:
    """Keep other publications off this path. Readers know nothing of the lock."""
    busy = PrismError(f"Another command is publishing to {path}. Run this one again when it ends.")
    return locked(path.with_name(f".{path.name}.lock"), busy)
