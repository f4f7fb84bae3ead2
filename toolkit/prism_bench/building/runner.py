"""Runs dbt on the bundled project, in this process, writing only beside the warehouse and in the user's cache."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prism_bench.building.cache import cache_stem, shared_parse, shared_templates
from prism_core.project import project_dir
from prism_core.storage.warehouse import work_dir

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult


def run_dbt(warehouse: Path, arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run any dbt command on this project and warehouse, and release the file afterwards."""
    with _environment(warehouse):
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        try:
            outcome = dbtRunner().invoke(list(arguments))
        finally:
            # dbt-duckdb keeps its connection, and so the file's lock, until the process ends.
            if DuckDBConnectionManager._ENV is not None:
                DuckDBConnectionManager._ENV.close()
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    return outcome


def run_dbt_quietly(warehouse: Path, arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run dbt for a command of ours: on the shared parse, with no artifacts, and logging only to its file."""
    from prism_bench.building.shortcuts import shortcuts

    # Unless it is given, the file's level follows the terminal's.
    quiet = ["--no-write-json", "--log-level", "none", "--log-level-file", "info"]
    stem, target = cache_stem(), work_dir(warehouse.absolute()) / "target"
    with shared_parse(stem, target) as parse, shared_templates(stem) as templates, shortcuts(templates):
        return run_dbt(warehouse, [*arguments, *quiet, *parse])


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
