"""Runs dbt on the bundled project, in this process, writing only beside the warehouse."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prism_ingest.errors import PrismError
from prism_ingest.locks import writer_lock
from prism_ingest.project import project_dir
from prism_ingest.warehouse import connect, work_dir

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult


def build(warehouse: Path, *, full_refresh: bool = False) -> None:
    """Bring the marts up to date, gate and data tests included."""
    arguments = ["build", "--no-write-json", "--exclude-resource-type", "unit_test", "--exclude", "tag:exhaustive"]
    # Unless it is given, the file's level follows the terminal's.
    arguments += ["--log-level", "none", "--log-level-file", "info", *(["--full-refresh"] if full_refresh else [])]
    with writer_lock(warehouse):
        with connect(warehouse):  # a locked or foreign file gets our message, not dbt's
            pass
        outcome = run_dbt(warehouse, arguments)
    if not outcome.success:
        raise PrismError(
            f"The build failed: {_first_failure(outcome)}\nYour loaded data is safe, but the marts are incomplete. "
            f"Mend the cause, then run `prism build`. The full log is {work_dir(warehouse) / 'logs' / 'dbt.log'}."
        )


def run_dbt(warehouse: Path, arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run any dbt command on this project and warehouse, and release the file afterwards."""
    with _environment(warehouse):
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        try:
            return dbtRunner().invoke(list(arguments))
        finally:
            # dbt-duckdb keeps its connection, and so the file's lock, until the process ends.
            if DuckDBConnectionManager._ENV is not None:
                DuckDBConnectionManager._ENV.close()
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]


@contextmanager
def _environment(warehouse: Path) -> Iterator[None]:
    work = work_dir(warehouse.absolute())
    ours = {
        "PRISM_WAREHOUSE": str(warehouse.absolute()),
        "DBT_PROJECT_DIR": str(project_dir()),
        "DBT_PROFILES_DIR": str(project_dir()),
        "DBT_TARGET_PATH": str(work / "target"),
        "DBT_LOG_PATH": str(work / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    # A user's dbt settings, such as DBT_TARGET, are meant for their other projects.
    names = [name for name in os.environ if name.startswith("DBT_") or name in ours]
    theirs = {name: os.environ.pop(name) for name in names}
    if parse_cache := os.environ.get("PRISM_PARSE_CACHE"):
        ours["DBT_PARTIAL_PARSE_FILE_PATH"] = parse_cache
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)


def _first_failure(outcome: "dbtRunnerResult") -> str:
    for result in getattr(outcome.result, "results", []):
        if result.status in ("error", "fail"):
            return f"{result.node.name}: {result.message}"
    return str(outcome.exception)
