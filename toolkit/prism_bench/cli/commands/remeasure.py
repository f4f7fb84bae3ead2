"""`prism remeasure`: from a config file to drift verdicts, for a scheduler to call."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from prism_bench import study as remeasuring
from prism_bench.cli import options, runs
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.collector.forecast import ASSUMED_CHANGED_RATE
from prism_bench.study import Job, Result, Status
from prism_bench.study.totals import Amount, amounts
from prism_core.errors import PrismError
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command(rich_help_panel="Measure")
def remeasure(
    config: Annotated[Path, typer.Argument(help="A TOML file that lists the models.")],
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Only MODEL, or MODEL@CONDITION. Repeatable.")
    ] = None,
    run_id: Annotated[str | None, typer.Option("--run", help="The run's name. The default is the UTC date.")] = None,
    fail_on_drift: Annotated[bool, typer.Option(help="Let the verdicts set the exit code.")] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the file; forecast a run, a week and a year.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
    full: Annotated[bool, typer.Option("--full", help="Measure watched models in full, without a trip.")] = False,
) -> None:
    """Collect a dated run or a cheap check of each model, load, build, and print the drift verdicts as JSON.

    Exits with 4 on drift or a failed policy, 1 if a model failed or is unfinished, and 3 if there is no clear verdict.

    Example: `prism remeasure models.toml > drift.json`
    """
    jobs = remeasuring.read_config(config, models or ())
    if dry_run:
        _show_forecasts(jobs)
        return

    results = remeasuring.remeasure(jobs, warehouse, run_id, notify=say, full=full)
    for result in results:
        for sentence in result.sentences():
            say(sentence)
    codes = [_exit_code(result, fail_on_drift) for result in results]
    codes += [options.policy_exit_code(rule.verdict) for result in results for rule in result.policy]
    publication = _publish(jobs[0].publish, warehouse) if jobs[0].publish else None
    if publication and publication["error"]:
        codes.append(ExitCode.FAILED)
    code = options.worst(codes)
    measured = [result.as_json() for result in results]
    print(json.dumps({"exit_code": code, "models": measured, "publish": publication}, indent=2))
    raise typer.Exit(code)


def _exit_code(result: Result, fail_on_drift: bool) -> ExitCode:
    if result.drift:
        code = options.drift_exit_code(result.drift.verdict) if fail_on_drift else ExitCode.DONE
        return options.worst([code, ExitCode.FAILED if result.status == Status.FAILED else ExitCode.DONE])
    return ExitCode.FAILED if result.status in (Status.FAILED, Status.UNFINISHED) else ExitCode.ATTENTION


def _publish(place: str, warehouse: Path) -> dict[str, str | None]:
    """A place that is down must not cost the round its verdicts."""
    from prism_bench.publish import Target, publish

    try:
        report = publish(warehouse, Target(place))
    except PrismError as error:
        say(f"Not published. {error}")
        return {"place": None, "error": str(error)}
    for sentence in (*report.notes, report.sentence()):
        say(sentence)
    return {"place": report.place, "error": None}


def _show_forecasts(jobs: Sequence[Job]) -> None:
    by_job = [amounts(job) for job in jobs]
    for job, own in zip(jobs, by_job, strict=True):
        plan = job.choices.plan()
        runs.show_forecast(plan, plan.scenarios, job.settings, job.limits, ASSUMED_CHANGED_RATE)
        if job.watch:
            show("That is one full run. Watched, the model needs:")
            _show_amounts(own, is_priced=job.limits.is_priced)
            _show_budget("budget", job.limits.budget, own)
        show()
    show("All models together, measured weekly:")
    totals = {name: sum((own[name] for own in by_job), Amount()) for name in by_job[0] if name != "Each trip"}
    _show_amounts(totals, is_priced=all(job.limits.is_priced for job in jobs))
    _show_budget("total_budget", jobs[0].total_budget, totals)


def _show_amounts(named: Mapping[str, Amount], *, is_priced: bool) -> None:
    for name, amount in named.items():
        cost = f", about {amount.least_cost:,.2f} (at most {amount.most_cost:,.2f})" if is_priced else ""
        show(f"{name:15}{amount.calls:,} calls{cost}")


def _show_budget(key: str, budget: float | None, named: Mapping[str, Amount]) -> None:
    if budget is not None and budget < named["A quiet week"].least_cost:
        show(f"{key} = {budget:g} does not cover a quiet week.")
    elif budget is not None and budget < named["Set-up"].least_cost:
        show(f"{key} = {budget:g} spreads the set-up over several invocations.")
