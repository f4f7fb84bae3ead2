"""`prism judge`: have a model read the answers that the rules left unread."""

from pathlib import Path
from typing import Annotated

import typer

from prism_bench.building.build import build
from prism_bench.cli.commands.run import load_and_build
from prism_bench.cli.endpoint import DryRun, Endpoint, show_calls, with_endpoint
from prism_bench.cli.options import ExitCode, WarehouseOption, worst
from prism_bench.cli.terminal import say, show, working
from prism_bench.marts import query
from prism_core.storage.warehouse import DEFAULT_PATH, connect
from prism_ingest.options import LoadOptions, Run

app = typer.Typer()

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME...]", help="MODEL for all its runs, MODEL@CONDITION or MODEL@RUN; else every run."),
]

_INTERRUPTED = 130


@app.command()
@with_endpoint
def judge(
    endpoint: Endpoint,
    by: Annotated[str, typer.Option("--by", metavar="MODEL", help="The judge, as the endpoint names it.")],
    names: Names = None,
    out: Annotated[
        Path | None, typer.Option("--out", help="The file of readings. The default is under `responses/`.")
    ] = None,
    dry_run: DryRun = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Have a second model read the answers in which no choice was found.

    That includes every answer of the mode `open`. Its readings are saved in a file, loaded and built.

    Example: `prism judge my-model --by a-strong-model --provider openai`
    """
    from prism_bench.judging import default_path, judge_answers

    settings = endpoint.settings(by)
    path = out or default_path(settings)
    runs = built_runs(warehouse, names)
    report = judge_answers(warehouse, settings, endpoint.limits, path, runs=runs, dry_run=dry_run)
    if not report.answers:
        show("No answer of these runs needs a judge.")
        return
    show(f"Answers        {report.answers:,} need a reader, each in both orders of its options")
    if dry_run:
        show_calls(report.missing, report.settings, endpoint.limits, stored=2 * report.answers - report.calls)
        return

    code = ExitCode.DONE
    if outcome := report.outcome:
        for sentence in outcome.sentences():
            show(sentence)
        if not outcome.is_finished:
            say(f"Not finished. {outcome.problem} Running the command again asks only what is missing.")
        if outcome.is_interrupted:
            raise typer.Exit(_INTERRUPTED)
        if outcome.answered < outcome.prompts:
            code = ExitCode.FAILED if outcome.is_stopped else ExitCode.ATTENTION
        if outcome.records:
            code = worst([code, load_and_build([path], warehouse, LoadOptions())])
    else:
        show(f"{by} has read them all before, so nothing was asked.")
    _tell_accuracy(warehouse, report.runs, settings.label)
    raise typer.Exit(code)


def built_runs(warehouse: Path, names: list[str] | None) -> list[Run] | None:
    """Bring the marts up to date, since only a build knows which answers need a reader, and find the named runs."""
    from prism_bench.judging.answers import named_runs

    with working("Building the marts"):
        build(warehouse)
    with connect(warehouse, read_only=True) as connection:
        return named_runs(connection, names or ())


def _tell_accuracy(warehouse: Path, runs: list[Run], judge: str) -> None:
    for row in query(warehouse, "select model, run_id, judge, summary from marts.judge_accuracy order by all"):
        if (row["model"], row["run_id"]) in runs:
            kept = f" It stays this run's judge: {judge} read fewer of the answers, or read them earlier."
            show(f"{row['model']}, run {row['run_id']}: {row['summary']}{kept if row['judge'] != judge else ''}")
