"""prism drift."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection

from prism_bench.cli.options import ExitCode, WarehouseOption, drift_exit_code, worst
from prism_bench.cli.terminal import say, show
from prism_bench.drift import DriftReport, read_drift
from prism_bench.marts import find_run, reading, split_name, status_warning
from prism_bench.watch_history import history_lines
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()

_MOST_NAMED = 3  # of one model's series


@app.command()
def drift(
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="One model, or MODEL@CONDITION; else all of them.")
    ] = None,
    fail_on_drift: Annotated[
        bool, typer.Option("--fail-on-drift", help="Exit 4 on drift, and 3 where drift could not be ruled out.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of sentences.")] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Say whether each model has changed since its baseline, where and by how much.

    Each condition's latest run is compared with its own baseline. A watched model's latest check counts too, and its
    checks are listed.

    Example: `prism drift my-model --fail-on-drift`
    """
    with reading(warehouse, say) as connection:
        is_current = status_warning(connection) is None
        reports = [read_drift(connection, *series) for series in _series(connection, model)]
    if as_json:
        print(json.dumps([report.as_json() for report in reports], indent=2))
    else:
        # With many models, those that have something to say come first, and the rest take one line.
        quiet = [each for each in reports if model is None and _has_only_a_baseline(each)]
        for report in (each for each in reports if each not in quiet):
            show("\n  ".join([*report.sentences(), *history_lines(report.checks)]))
        if quiet:
            show(f"No run after the baseline yet: {', '.join(_brief_names(quiet))}.")
    if not reports:
        say("No runs are loaded. Load some with `prism run FILES`.")
    if fail_on_drift:
        codes = [drift_exit_code(report.verdict) for report in reports]
        # A verdict that leaves out the newest data must not pass for an all-clear.
        if not is_current or not reports or any(report.newer_held_runs for report in reports):
            codes.append(ExitCode.ATTENTION)
        raise typer.Exit(worst(codes))


def _has_only_a_baseline(report: DriftReport) -> bool:
    return report.verdict == "baseline" and not report.newer_held_runs and not report.checks


def _brief_names(reports: list[DriftReport]) -> Iterator[str]:
    for model, group in groupby(reports, key=lambda report: report.model):
        names = [report.name for report in group]
        yield from names if len(names) <= _MOST_NAMED else [f"{model} ({len(names)} conditions)"]


def _series(connection: DuckDBPyConnection, name: str | None) -> list[tuple[str, str]]:
    """Return the models and conditions that a name covers, each model's default first."""
    model, part = (None, None) if name is None else split_name(connection, name)
    if name is not None and part is not None:
        run = find_run(connection, name, or_held=True)
        return [(run["model"], run["condition"])]
    return connection.execute(
        """select distinct model, condition from marts.runs where model = coalesce(?, model)
        order by model, condition <> 'default', condition""",
        [model],
    ).fetchall()
