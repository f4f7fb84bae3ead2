"""`prism study` from Python."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from prism_bench.printable import printable
from prism_bench.study import Job, read_config
from prism_bench.study.dry_run import StudyForecast, forecast_jobs
from prism_bench.study.running import StudyResult, run_jobs
from prism_core.storage.warehouse import DEFAULT_PATH


def run_study(
    path: str | os.PathLike[str], warehouse: str | os.PathLike[str] | None = None, *, models: str | Sequence[str] = ()
) -> StudyResult:
    """Ask what a study file lacks, build, check its policy, and write its report and JUnit.

    A fault in the file raises InputError. A model that fails a rule, or cannot be asked, raises nothing: see the
    result's `exit_code`, `results` and `runs`.
    """
    warehouse = Path(warehouse or os.environ.get("PRISM_WAREHOUSE") or DEFAULT_PATH).expanduser()
    return run_jobs(_jobs(path, models), warehouse, lambda message: print(printable(message), file=sys.stderr))


def forecast_study(path: str | os.PathLike[str], *, models: str | Sequence[str] = ()) -> StudyForecast:
    """Return the calls that `run_study` would make, their cost, and notes on the scenarios. Nothing is asked."""
    return forecast_jobs(_jobs(path, models))


def _jobs(path: str | os.PathLike[str], models: str | Sequence[str]) -> list[Job]:
    return read_config(Path(path).expanduser(), [models] if isinstance(models, str) else models)
