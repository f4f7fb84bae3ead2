"""`prism remeasure`: from a config file to drift verdicts, for a scheduler to call."""

import json
from pathlib import Path
from typing import Annotated

import typer

from prism_bench import remeasure as remeasuring
from prism_bench.cli import measuring, options
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.collector.forecast import ASSUMED_CHANGED_RATE
from prism_bench.remeasure import Result, Status
from prism_ingest.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command(rich_help_panel="Measure")
def remeasure(
    config: Annotated[Path, typer.Argument(help="A TOML file that lists the models.")],
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Only MODEL, or MODEL@CONDITION. Repeatable.")
    ] = None,
    run_id: Annotated[str | None, typer.Option("--run", help="The run's name. The default is the UTC date.")] = None,
    fail_on_drift: Annotated[bool, typer.Option(help="Let the verdicts set the exit code.")] = True,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file and forecast a whole run.")] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Collect a dated run of each model, load, build, and print the drift verdicts as JSON.

    Exits with 4 on drift, 1 if a model failed or is unfinished, and 3 if there is no clear verdict.

    Example: `prism remeasure models.toml > drift.json`
    """
    jobs = remeasuring.read_config(config, models or ())
    if dry_run:
        for job in jobs:
            plan = job.choices.plan()
            measuring.show_forecast(plan, plan.scenarios, job.settings, job.limits, ASSUMED_CHANGED_RATE)
            show()
        return

    results = remeasuring.remeasure(jobs, warehouse, run_id, notify=say)
    for job, result in zip(jobs, results, strict=True):
        for sentence in (
            result.drift.sentences() if result.drift else [f"{job.name}: {result.status}. {result.message}"]
        ):
            say(sentence)
    code = options.worst(_exit_code(result, fail_on_drift) for result in results)
    print(json.dumps({"exit_code": code, "models": [result.as_json() for result in results]}, indent=2))
    raise typer.Exit(code)


def _exit_code(result: Result, fail_on_drift: bool) -> ExitCode:
    if result.drift:
        return options.drift_exit_code(result.drift.verdict) if fail_on_drift else ExitCode.DONE
    return ExitCode.FAILED if result.status in (Status.FAILED, Status.UNFINISHED) else ExitCode.ATTENTION
