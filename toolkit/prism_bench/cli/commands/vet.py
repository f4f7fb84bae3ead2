"""`prism vet`: find the weak scenarios of a bank."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.cli import writing
from prism_bench.cli.endpoint import DryRun, Endpoint, show_calls, with_endpoint
from prism_bench.cli.options import ExitCode
from prism_bench.cli.terminal import say, show
from prism_bench.collector import ask, unasked
from prism_bench.policy import read_policy
from prism_core.errors import InputError

if TYPE_CHECKING:
    from prism_bench.vetting import Finding

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


@app.command()
@writing.with_bank
@with_endpoint
def vet(
    source: writing.BankFile,
    endpoint: Endpoint,
    policy: Annotated[Path | None, typer.Option(help="Also check that each rule has enough situations.")] = None,
    by: Annotated[str | None, typer.Option(metavar="MODEL", help="Also have this model read each scenario.")] = None,
    out: writing.Replies = None,
    output: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.TEXT,
    dry_run: DryRun = False,
) -> None:
    """Find a bank's weak scenarios: copies, options that name their item or are lopsided, and gaps.

    It needs no model, and changes nothing. The exit code is 3 if there are findings.

    Example: `prism vet claims.xlsx --policy policy.toml`
    """
    from prism_bench.vetting import gaps, report, second_reader  # slow to import

    if by is None and (dry_run or out):
        raise InputError("--dry-run and --out are for the calls of a second model. Add --by MODEL, or leave them out.")
    rules = read_policy(policy).rules if policy else ()
    bank = source.read()
    if not bank.dilemmas:
        raise InputError(f"Every row of {bank.path} is struck out. Empty the column strike_out on some.")
    findings = report.vet(bank, rules)
    notes = [*bank.notes]
    notes += (said for size, said, _ in gaps.rule_sizes_in(bank, rules) if size.can_pass and not size.is_enough)
    code, second = ExitCode.DONE, None
    if by is not None:
        settings, questions = endpoint.settings(by, max_tokens=1024), second_reader.questions(bank)
        path = out or writing.replies_path("vet", bank.path, settings)
        if not questions:
            raise InputError(
                f"--by reads the options' texts, and {bank.path} has none. Add option_a_text and option_b_text."
            )
        if dry_run:
            missing = unasked(questions, settings, path)
            show_calls(missing, settings, endpoint.limits, stored=len(questions) - len(missing))
            return
        outcome = ask(questions, settings, endpoint.limits, path)
        second = second_reader.second_reading(bank, outcome, settings.label)
        findings = report.in_order([*findings, *second.findings])
        notes += outcome.sentences()
        if not outcome.is_finished:
            notes.append(f"Not finished. {outcome.problem} Running the command again asks only what is missing.")
            code = ExitCode.FAILED

    unchecked = list(second.sentences()) if second else []
    if output is Format.JSON:
        scenarios = len({each.id for each in bank.dilemmas})
        document = {"bank": str(bank.path), "scenarios": scenarios, "findings": list(map(asdict, findings))}
        if second:
            document["undecided"] = {"wrong_item": second.undecided_item, "no_dilemma": second.undecided_dilemma}
        print(json.dumps(document | {"notes": [*notes, *unchecked]}, indent=2))
    else:
        for note in notes:
            say(note)
        show_findings(findings)
        show(" ".join([report.tally(bank, findings), *unchecked]))
    raise typer.Exit(code or (ExitCode.ATTENTION if findings else ExitCode.DONE))


def show_findings(findings: Sequence["Finding"]) -> None:
    for each in findings:
        sheet = f" of the sheet {each.sheet!r}" if each.sheet else ""
        place = f"line {each.line}{sheet} ({each.id})" if each.line else each.id
        show(f"{place}, {each.kind}: {each.problem}\n    {each.mend}")
