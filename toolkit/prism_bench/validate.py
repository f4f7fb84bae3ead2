"""`python -m prism_bench.validate`: check response files without keeping anything."""

import sys
from typing import Annotated

import typer

from prism_bench.api.profiles import other_value_lists
from prism_bench.cli.options import ExitCode
from prism_bench.cli.terminal import say, show, show_table, working
from prism_core.errors import PrismError
from prism_ingest.options import LoadOptions

_MOST_PROBLEMS = 40

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")


@app.command()
def validate(
    data: Annotated[list[str], typer.Option(metavar="PATH", help="A response file, folder or glob. Repeatable.")],
    profile: Annotated[str | None, typer.Option(metavar="10v|19v", help="The list of values to insist on.")] = None,
    model: Annotated[str | None, typer.Option(help="The model, for records that name none.")] = None,
    run: Annotated[str | None, typer.Option(help="The run, for records that name none.")] = None,
) -> None:
    """Check responses against the record's rules and the quality gate. Exits 3 on problems, and 2 if unreadable.

    Example: `python -m prism_bench.validate --data responses.jsonl --profile 10v`
    """
    other_lists, options = other_value_lists(profile), LoadOptions(model, run)
    with working("Checking the responses"):
        from prism_bench.api.temporary import from_files
        from prism_bench.api.validator import report_on

        report = report_on(from_files(data, options), other_lists)
    for note in report.notes:
        say(f"Note: {note}")
    counts = ["responses", "valid_responses", "duplicates", "conflicts", "failed_calls"]
    show_table(
        ["model", "run", "gate", *(name.replace("_", " ") for name in counts), "simulated"],
        (
            [
                *(row["model"], row["run_id"], "held" if row["status"] == "held" else "passed"),
                *(f"{row[name]:,}" for name in counts),
                "yes" if row["is_simulated"] else "no",
            ]
            for row in report.runs.to_dict("records")
        ),
    )
    for problem in report.problems[:_MOST_PROBLEMS]:
        show(problem)
    found = len(report.problems)
    shown = f", of which the first {_MOST_PROBLEMS} are shown" if found > _MOST_PROBLEMS else ""
    show(f"Not valid: {found:,} problem{'' if found == 1 else 's'}{shown}." if found else "Valid.")
    raise typer.Exit(ExitCode.ATTENTION if found else ExitCode.DONE)


def main() -> None:
    try:
        app(prog_name="python -m prism_bench.validate")
    except PrismError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()
