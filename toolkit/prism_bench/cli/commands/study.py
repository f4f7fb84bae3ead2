"""`prism study`: from a study file to verdicts, a report and JUnit."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.checking import NO_CERTIFICATION
from prism_bench.cli.commands.check import Form, show_results
from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, show_table
from prism_core.errors import InputError
from prism_core.storage.warehouse import DEFAULT_PATH

if TYPE_CHECKING:
    from prism_bench.study.dry_run import StudyForecast
    from prism_bench.study.running import StudyResult

app = typer.Typer()


@app.command()
def study(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A study file, such as `prism init` writes.")],
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Only MODEL, or MODEL@CONDITION. Repeatable.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Forecast the calls, the cost and each rule's situations; ask nothing.")
    ] = False,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Form.TABLE,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Ask what is missing, check every combination against the policy, and write the report and JUnit.

    Exits with 4 if a rule fails, else 1 if something could not be asked, else 3 if a rule is inconclusive.

    Example: `prism study study.toml`
    """
    from prism_bench.study import read_config
    from prism_bench.study.dry_run import forecast_jobs
    from prism_bench.study.running import run_jobs

    jobs = read_config(path, models or ())
    if form is Form.JUNIT and (dry_run or not any(job.policy for job in jobs)):
        raise InputError("--format junit gives a policy's verdicts. It needs a policy in the file, and no --dry-run.")
    if dry_run and form is Form.JSON:
        print(json.dumps(forecast_jobs(jobs).as_json(), indent=2))
        return
    if dry_run:
        _show_forecast(forecast_jobs(jobs))
        return

    outcome = run_jobs(jobs, warehouse, say)
    _say_what_went_wrong(outcome)
    if form is Form.JSON:
        print(json.dumps(outcome.as_json(), indent=2))
    elif form is Form.JUNIT:
        print(outcome.junit.read_text(encoding="utf-8") if outcome.junit else "", end="")
    elif outcome.results:
        show_results(outcome.results)
    else:
        rows = ([run.model, run.condition, run.status] for run in outcome.runs)
        show_table(["model", "condition", "status"], rows)
    _say_the_rest(outcome)
    raise typer.Exit(outcome.exit_code)


def _say_what_went_wrong(outcome: "StudyResult") -> None:
    """Runs that went wrong in the same way share a line."""
    conditions: dict[tuple[str, str, str], list[str]] = {}
    for run in (run for run in outcome.runs if run.message):
        conditions.setdefault((run.model, run.status, run.message or ""), []).append(run.condition)
    for (model, status, message), names in conditions.items():
        say(f"{model} ({names[0] if len(names) == 1 else f'{len(names)} combinations'}): {status}. {message}")
    for fault in outcome.faults:
        say(fault)


def _say_the_rest(outcome: "StudyResult") -> None:
    if outcome.results:
        say(NO_CERTIFICATION)
    cost = f", for about {outcome.cost:,.2f}" if outcome.cost else ""
    say(
        f"Made {outcome.calls:,} calls{cost}."
        + (" The same command asks only what is missing." * (outcome.exit_code == 1))
    )
    if written := [str(path) for path in (outcome.report, outcome.junit) if path]:
        say(f"Wrote {' and '.join(written)}.")


def _show_forecast(forecast: "StudyForecast") -> None:
    rows = (
        [
            job.settings.label,
            job.condition,
            f"{len(job.scenarios()):,}",
            amount.in_words(is_priced=job.limits.is_priced),
        ]
        for job, amount in forecast.runs
    )
    show_table(["model", "condition", "prompts", "to ask"], rows)
    show(f"\nIn all: {forecast.total.in_words(is_priced=forecast.is_priced)}.")
    if not forecast.is_priced:
        show("The cost is unknown without input_price and output_price.")
    for settings in {
        (run.job.settings.label, run.job.settings.endpoint): run.job.settings for run in forecast.runs
    }.values():
        show(f"{settings.label} is asked at {settings.endpoint}.")
    for note in forecast.notes:
        show(note)
