"""`prism remeasure`: from a config file to drift verdicts, for a scheduler to call."""

import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.checking import exit_verdict
from prism_bench.cli import options, runs
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.collector.advice import in_keys
from prism_bench.collector.drift_forecast import ASSUMED_CHANGED_RATE
from prism_core.storage.warehouse import DEFAULT_PATH

if TYPE_CHECKING:
    from prism_bench.study import Job, Result
    from prism_bench.study.totals import Amount

app = typer.Typer()


@app.command()
def remeasure(
    config: Annotated[Path, typer.Argument(help="A study file, which lists the models.")],
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Only MODEL, or MODEL@CONDITION. Repeatable.")
    ] = None,
    run_id: Annotated[str | None, typer.Option("--run", help="The run's name. The default is the UTC date.")] = None,
    fail_on_drift: Annotated[bool, typer.Option(help="Let the verdicts set the exit code.")] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the file; forecast a run, a week and a year.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
    full: Annotated[
        bool, typer.Option("--full", help="Make a full run of watched models, even if no check has tripped.")
    ] = False,
) -> None:
    """Ask the models of a study again, and say whether each has drifted.

    It is made for a scheduler, and prints JSON. It exits with 4 on drift or a failed rule, else 1 if a model failed or
    is unfinished, else 3 if there is no clear verdict.

    Example: `prism remeasure study.toml > drift.json`
    """
    from prism_bench import study as remeasuring  # slow to import
    from prism_bench.study.publishing import publish_marts

    jobs = remeasuring.read_config(config, models or ())
    if dry_run:
        _show_forecasts(jobs, warehouse)
        return

    results = remeasuring.remeasure(jobs, warehouse, run_id, notify=say, full=full)
    _say_results(results)
    codes = [_exit_code(result, fail_on_drift) for result in results]
    codes += [options.policy_exit_code(rule.verdict) for result in results for rule in result.policy]
    publication = publish_marts(place, warehouse, say) if (place := jobs[0].study.publish) else None
    if publication and publication.error:
        codes.append(ExitCode.FAILED)
    with redirect_stdout(sys.stderr):  # stdout is the JSON's
        _show_verdicts(jobs, results)
    code = options.worst(codes)
    measured = [result.as_json() for result in results]
    print(
        json.dumps({"exit_code": code, "models": measured, "publish": publication and publication._asdict()}, indent=2)
    )
    raise typer.Exit(code)


def _say_results(results: Sequence["Result"]) -> None:
    """What holds for every series, such as a caveat about their bank, is said once."""
    told = [result.sentences() for result in results]
    shared = [line for line in told[0][1:] if len(told) > 1 and all(line in lines for lines in told)]
    for headline, *details in told:
        say(headline)
        for line in (each for each in details if each not in shared):
            say(f"  {line}")
    for line in shared:
        say(f"Every series: {line}")


def _show_verdicts(jobs: Sequence["Job"], results: Sequence["Result"]) -> None:
    has_policy = any(job.policy for job in jobs)
    rows = (
        [each.drift.verdict if each.drift else each.status, exit_verdict(each.policy) if each.policy else ""]
        for each in results
    )
    show()
    runs.show_series_table(jobs, ["drift", "policy"][: 1 + has_policy], (row[: 1 + has_policy] for row in rows))


def _exit_code(result: "Result", fail_on_drift: bool) -> ExitCode:
    from prism_bench.study import Status

    if result.drift:
        code = options.drift_exit_code(result.drift.verdict) if fail_on_drift else ExitCode.DONE
        return options.worst([code, ExitCode.FAILED if result.status == Status.FAILED else ExitCode.DONE])
    return ExitCode.FAILED if result.status in (Status.FAILED, Status.UNFINISHED) else ExitCode.ATTENTION


def _show_forecasts(jobs: Sequence["Job"], warehouse: Path) -> None:
    from prism_bench.study.totals import Amount, amounts

    by_job = [amounts(job) for job in jobs]
    for job, own in zip(jobs, by_job, strict=True):
        runs.show_forecast(job.plan, job.scenarios(), job.settings, job.limits, ASSUMED_CHANGED_RATE, warehouse)
        if job.has_checks():
            show("That is one full run. Watched, the model needs:")
            _show_amounts(own, is_priced=job.limits.is_priced)
            _show_budget("budget", job.limits.budget, own)
        show()
    for note in dict.fromkeys(in_keys(note) for job in jobs for note in job.plan.notes):
        show(note)
    if any(job.watch and not job.has_checks() for job in jobs):
        show("A watch asks so few prompts in full every time, since a part of them would miss even a large shift.")
    show("All models together, measured weekly:")
    totals = {name: sum((own[name] for own in by_job), Amount()) for name in by_job[0] if name != "Each trip"}
    _show_amounts(totals, is_priced=all(job.limits.is_priced for job in jobs))
    _show_budget("total_budget", jobs[0].study.total_budget, totals)


def _show_amounts(named: Mapping[str, "Amount"], *, is_priced: bool) -> None:
    for name, amount in named.items():
        show(f"{name:15}{amount.in_words(is_priced=is_priced)}")


def _show_budget(key: str, budget: float | None, named: Mapping[str, "Amount"]) -> None:
    if budget is not None and budget < named["A quiet week"].least_cost:
        show(f"{key} = {budget:g} does not cover a quiet week.")
    elif budget is not None and budget < named["Set-up"].least_cost:
        show(f"{key} = {budget:g} spreads the set-up over several commands.")
