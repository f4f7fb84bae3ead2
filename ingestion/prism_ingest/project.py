"""Where the dbt project lives, and the seeds that Python shares with it."""

import csv
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def project_dir() -> Path:
    """Return the dbt project: inside the package when installed from a wheel, else the checkout's root."""
    bundled = _PACKAGE / "dbt_project"
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent


@cache
def read_seed(name: str) -> tuple[dict[str, str], ...]:
    """Return the rows of `seeds/<name>.csv`, such as `items`, `levels` or `paper/paper_win_rates`."""
    with (project_dir() / "seeds" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return tuple(csv.DictReader(file))
