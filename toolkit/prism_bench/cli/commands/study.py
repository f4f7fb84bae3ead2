"""`prism study`: from a study file to verdicts, a report and JUnit."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.checking import NO_CERTIFICATION, RuleResult, explanations, verdict_table
from prism_bench.cli.commands.check import Form
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.runs import show_series_table
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.marts import series_name
from prism_bench.plurals import count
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
    """Take a study file to verdicts and a report.

    It asks each model only what is missing, checks every combination against the policy, and writes the report and a
    JUnit file. It exits with 4 if a rule fails, else 1 if something could not be asked, else 3 if a rule is
    inconclusive.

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
    _say_how_it_went(outcome)
    if form is Form.JSON:
        print(json.dumps(outcome.as_json(), indent=2))
    elif form is Form.JUNIT:
        print(outcome.junit.read_text(encoding="utf-8") if outcome.junit else "", end="")
    elif outcome.results:
        _show_verdicts(outcome.results)
    else:
        show_series_table(jobs, ["status"], ([run.status] for run in outcome.runs))
    raise typer.Exit(outcome.exit_code)


def _say_how_it_went(outcome: "StudyResult") -> None:
    """Runs that went wrong in the same way share a line."""
    conditions: dict[tuple[str, str, str], list[str]] = {}
    for run in outcome.runs:
        if run.message:
            conditions.setdefault((run.model, run.status, run.message), []).append(run.condition)
    for (model, status, message), names in conditions.items():
        which = series_name(model, names[0]) if len(names) == 1 else f"{model}, in {len(names)} combinations"
        say(f"{which}: {status}. {message}")
    for fault in outcome.faults:
        say(fault)
    cost = f", for about {outcome.cost:,.2f}" if outcome.cost else ""
    again = " Running the command again asks only what is missing." if outcome.exit_code == ExitCode.FAILED else ""
    say(f"Made {count(outcome.calls, 'call')}{cost}.{again}")
    if written := [str(path) for path in (outcome.report, outcome.junit) if path]:
        say(f"Wrote {' and '.join(written)}.")


def _show_verdicts(results: Sequence[RuleResult]) -> None:
    """A study has dozens of verdicts, so only those that did not pass are explained. A caveat is given once."""
    show()
    doubtful = [replace(each, caveats=[], left_out=[]) for each in results if each.verdict != "pass" and each.run_id]
    for line in (*explanations(doubtful), *_missing_runs(results), *_caveats(results), *_left_out(results)):
        show(line)
    show(NO_CERTIFICATION)
    show()
    show_table(*verdict_table(results))


def _missing_runs(results: Sequence[RuleResult]) -> Iterator[str]:
    settings: dict[tuple[str, str], dict[str, None]] = {}
    for result in (each for each in results if not each.run_id):
        settings.setdefault((result.model, result.reason), {})[result.setting] = None
    for (model, reason), names in settings.items():
        yield from (f"{model} has no run for: {'; '.join(names)}.", f"  {reason}", "")


def _caveats(results: Sequence[RuleResult]) -> Iterator[str]:
    runs: dict[str, dict[str, None]] = {}
    for result in results:
        for caveat in result.caveats:
            runs.setdefault(caveat, {})[result.name] = None
    every = {result.name for result in results if result.run_id}
    for caveat, names in runs.items():
        yield f"Caveat for {'every run' if every <= names.keys() else ', '.join(names)}: {caveat}"


def _left_out(results: Sequence[RuleResult]) -> Iterator[str]:
    others = {(each["model"], each["condition"], each["rule"]): each for result in results for each in result.left_out}
    failing = Counter(model for (model, _, _), each in others.items() if each["verdict"] == "fail")
    for model, failures in failing.items():
        yield (
            f"{model} also fails a rule {count(failures, 'time')} in runs that the rule does not cover, which does not "
            "count. `prism check` on the policy lists those runs."
        )


def _show_forecast(forecast: "StudyForecast") -> None:
    rows = (
        [f"{len(job.scenarios()):,}", amount.in_words(is_priced=job.limits.is_priced)] for job, amount in forecast.runs
    )
    show_series_table([job for job, _ in forecast.runs], ["prompts", "still to ask"], rows)
    show(f"\nIn all: {forecast.total.in_words(is_priced=forecast.is_priced)}.")
    if not forecast.is_priced:
        show("The cost is unknown without input_price and output_price.")
    for label, endpoint in dict.fromkeys((job.settings.label, job.settings.endpoint) for job, _ in forecast.runs):
        show(f"{label} is asked at {endpoint}.")
    show()
    for note in forecast.notes:
        show(note)
