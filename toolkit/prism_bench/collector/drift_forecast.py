"""Forecasts the smallest drift that a run could show. The formula is the dbt project's own, rendered and run here."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import duckdb

from prism_bench.collector.requests import Words
from prism_core.errors import PrismError
from prism_core.project import project_dir
from prism_core.storage.warehouse import connect

ASSUMED_CHANGED_RATE = 0.05
_SETTING = "select arg_max_null(value, decided_at) from decisions.settings where name = 'drift_min_delta'"


class DriftForecast(NamedTuple):
    comparisons: int  # the main prompts in which the least-covered item appears
    detectable_delta: float  # what marts.drift_runs would say
    is_too_coarse: bool  # for the verdict `stable`


def forecast_drift(scenarios: Iterable[Words], changed_rate: float, warehouse: Path) -> DriftForecast:
    from jinja2 import Template

    mains = [scenario for scenario in scenarios if scenario["phase"] == "main"]
    counts = Counter((each["vocabulary"], each[option]) for each in mains for option in ("option_a", "option_b"))
    macros = vars(Template((project_dir() / "macros" / "detectable_delta.sql").read_text(encoding="utf-8")).module)
    formula = macros["detectable_delta"]("$comparisons", "$changed_rate", "$min_delta")
    given = {"comparisons": min(counts.values()), "changed_rate": changed_rate, "min_delta": _min_delta(warehouse)}
    with duckdb.connect() as connection:
        sql = f"select {formula} as delta, delta > {macros['coarsest_stable_delta']()}"
        [(delta, is_too_coarse)] = connection.execute(sql, given).fetchall()
    return DriftForecast(min(counts.values()), delta, is_too_coarse)


def _min_delta(warehouse: Path) -> float:
    """Return the warehouse's drift_min_delta, or the project's if it sets none."""
    import yaml

    try:
        with connect(warehouse, read_only=True) as connection:
            [(stored,)] = connection.execute(_SETTING).fetchall()
    except PrismError:  # a forecast usually comes before any warehouse
        stored = None
    return float(stored or yaml.safe_load((project_dir() / "dbt_project.yml").read_bytes())["vars"]["drift_min_delta"])
