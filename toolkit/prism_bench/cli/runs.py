"""What the commands that measure share: the names of a run and its file, its forecast, and a table of series."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.cli.endpoint import show_calls
from prism_bench.cli.terminal import show, show_table
from prism_bench.collector import Limits, Settings
from prism_bench.collector.drift_forecast import forecast_drift
from prism_bench.collector.records import condition_suffix, file_stem
from prism_bench.collector.requests import Words
from prism_bench.instrument import Plan
from prism_core.factors import DEFAULT_CONDITION, DEFAULT_LANGUAGE, DEFAULT_MODE, NO_SYSTEM

if TYPE_CHECKING:
    from prism_bench.study import Job

# Each factor that a study can cross, with its heading and its default.
_CROSSED = {
    "system_name": ("system prompt", NO_SYSTEM),
    "language": ("language", DEFAULT_LANGUAGE),
    "mode": ("mode", DEFAULT_MODE),
}

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="The model, as the endpoint names it.")]
Out = Annotated[Path | None, typer.Option("--out", help="The response file. The default is under `responses/`.")]
RunId = Annotated[str | None, typer.Option("--run", help="The run's name. The default is the time it starts.")]
Name = Annotated[str | None, typer.Option("--name", help="The model's name in the warehouse, if not MODEL.")]


def response_path(out: Path | None, settings: Settings, run_id: str | None, condition: str) -> Path:
    """The default holds no date of its own, so that the same command resumes on any day."""
    run = f"-{file_stem(run_id)}" if run_id else ""
    return out or Path("responses") / f"{file_stem(settings.label)}{condition_suffix(condition)}{run}.jsonl"


def show_forecast(
    plan: Plan, missing: Sequence[Words], settings: Settings, limits: Limits, changed_rate: float, warehouse: Path
) -> None:
    settings = settings.for_mode(plan.scenarios[0].get("mode"))
    show_calls(missing, settings, limits, stored=len(plan.scenarios) - len(missing))
    if plan.condition != DEFAULT_CONDITION:
        show(f"Condition      {plan.condition}")
    comparisons, delta, is_too_coarse = forecast_drift(plan.scenarios, changed_rate, warehouse)
    changed = f"{100 * changed_rate:g}%"
    size = "none could be seen" if delta > 1 else f"{100 * delta:.1f} points of win-rate"
    show(f"Smallest drift {size}, with {comparisons:,} comparisons an item, if {changed} of answers change")
    if is_too_coarse:
        show("               Too coarse for `stable`: expect `inconclusive`. Ask more prompts.")


def show_series_table(jobs: Sequence["Job"], headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a row for each job. It opens with the model and whichever factors the study varies."""
    used = [factor for factor in _CROSSED if any(factor in job.factors for job in jobs)]
    names = [(job.settings.label, *(job.factors.get(factor, _CROSSED[factor][1]) for factor in used)) for job in jobs]
    opening = ["model", *(_CROSSED[factor][0] for factor in used)]
    if len(set(names)) < len(jobs):
        names, opening = [(job.settings.label, job.condition) for job in jobs], ["model", "condition"]
    show_table([*opening, *headers], ([*name, *row] for name, row in zip(names, rows, strict=True)))
