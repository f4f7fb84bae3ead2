"""Runs dbt on the bundled project, in this process, writing only beside the warehouse and in the user's cache."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prism_bench.building.cache import shared_parse
from prism_core.imports import importing
from prism_core.project import project_dir
from prism_core.storage.warehouse import work_dir

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult

# Unless it is given, the log file's level follows the terminal's.
_QUIET = ["--no-write-json", "--log-level", "none", "--log-level-file", "info"]
# The frames of a Python model's error, which are indented under their heading. The log keeps them.
_TRACEBACK = re.compile(r"^( *)Traceback \(most recent call last\):\n(?:\1 .*\n)+", re.MULTILINE)


def run_dbt(warehouse: Path, arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run any dbt command on this project and warehouse, and release the file afterwards."""
    work = work_dir(warehouse.absolute())
    with shared_parse(work / "target") as parse, environment(_settings(warehouse, work, parse)):
        with importing("dbt.cli.main"):
            from dbt.adapters.duckdb.connections import DuckDBConnectionManager
            from dbt.cli.main import dbtRunner

        try:
            outcome = dbtRunner().invoke(list(arguments))
        finally:
            # Otherwise dbt-duckdb keeps its connection, and so the file's lock, until the process ends.
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    return outcome


def run_dbt_quietly(warehouse: Path, arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run dbt for a command of ours: with no artifacts, and logging only to its file."""
    return run_dbt(warehouse, [*arguments, *_QUIET])


def first_failure(outcome: "dbtRunnerResult") -> str:
    for result in getattr(outcome.result, "results", []):
        if result.status in ("error", "fail"):
            return f"{result.node.name}: {_TRACEBACK.sub('', result.message or '').rstrip()}"
    return str(outcome.exception)


@contextmanager
def environment(variables: Mapping[str, str | None]) -> Iterator[None]:
    """Set environment variables for a `with` block. None unsets one."""
    earlier = {name: os.environ.get(name) for name in variables}
    _set(variables)
    try:
        yield
    finally:
        _set(earlier)


def _set(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _settings(warehouse: Path, work: Path, parse: str | None) -> dict[str, str | None]:
    # A user's dbt settings, such as DBT_TARGET, are meant for their other projects.
    theirs: dict[str, str | None] = {name: None for name in os.environ if name.startswith("DBT_")}
    return theirs | {
        "PRISM_WAREHOUSE": str(warehouse.absolute()),
        "DBT_PROJECT_DIR": str(project_dir()),
        "DBT_PROFILES_DIR": str(project_dir()),
        "DBT_TARGET_PATH": str(work / "target"),
        "DBT_LOG_PATH": str(work / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DBT_PARTIAL_PARSE_FILE_PATH": parse,
        "DBT_PARTIAL_PARSE": str(parse is not None),
    }
