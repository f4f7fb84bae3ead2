"""What `collect`, `batch` and `remeasure` share: the names of a run and its file, and the forecast of a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.endpoint import show_calls
from prism_bench.cli.terminal import show
from prism_bench.collector import Limits, Settings
from prism_bench.collector.drift_forecast import forecast_drift
from prism_bench.collector.records import condition_suffix, file_stem
from prism_bench.collector.requests import Words
from prism_bench.instrument import Plan
from prism_core.factors import DEFAULT_CONDITION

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
    for note in plan.notes:
        show(note)
