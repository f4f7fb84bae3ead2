"""`prism draft`: have a model write the scenarios that a policy lacks."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.cli import writing
from prism_bench.cli.endpoint import DryRun, Endpoint, show_calls, with_endpoint
from prism_bench.cli.options import ExitCode
from prism_bench.cli.terminal import say, show
from prism_bench.collector import unasked
from prism_bench.instrument.conditions import named_after
from prism_bench.instrument.languages import checked_language
from prism_bench.instrument.modes import OPEN
from prism_bench.instrument.names import split_words
from prism_bench.instrument.tools import read_tools
from prism_bench.plurals import count
from prism_bench.policy import read_policy
from prism_core.edited_files import read_text
from prism_core.errors import InputError

if TYPE_CHECKING:
    from prism_bench.drafting.writer import Writer

app = typer.Typer()

_INTERRUPTED = 130


@app.command()
@writing.with_bank
@with_endpoint
def draft(
    source: writing.BankFile,
    endpoint: Endpoint,
    policy: Annotated[Path, typer.Option(help="The rules that need scenarios.")],
    about: Annotated[Path, typer.Option(help="A text file that describes your deployment, in a paragraph.")],
    by: Annotated[str, typer.Option(metavar="MODEL", help="The model that writes. Prefer one that you do not test.")],
    system: Annotated[Path | None, typer.Option(help="A file with your deployment's system prompt.")] = None,
    tools: Annotated[Path | None, typer.Option(help="Your tools. Each option then names one.")] = None,
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="Also translate every row. Repeat it for more."),
    ] = None,
    out: writing.Replies = None,
    dry_run: DryRun = False,
) -> None:
    """Add model-written scenarios to a bank, until each rule has enough. The same command resumes.

    BANK is an .xlsx or .csv file, which need not exist yet. Your own rows are never changed.

    Example: `prism draft claims.xlsx --policy policy.toml --about about.txt --by a-strong-model`
    """
    from prism_bench.drafting.adding import GrowingBank  # slow to import
    from prism_bench.drafting.prompts import Deployment
    from prism_bench.drafting.rounds import Drafter
    from prism_bench.drafting.writer import Writer
    from prism_bench.vetting import gaps, report

    rules = gaps.rules_for(named_after(source.path), read_policy(policy).rules)
    if not rules:
        raise InputError(f"Every rule of {policy} needs another bank than {source.path}. Draft into that one.")
    deployment = Deployment(_text(about), _text(system) if system else "", read_tools(tools) if tools else None)
    settings = endpoint.settings(by, max_tokens=4096, temperature=1.0)
    writer = Writer(settings, endpoint.limits, out or writing.replies_path("draft", source.path, settings))
    bank = GrowingBank(source)
    drafter = Drafter(bank, rules, deployment, list(map(checked_language, split_words(languages or ()))), writer)
    drafter.check()
    if dry_run:
        for need in drafter.needs():
            show(f"To write       {need.lacking:,} for {need.name}")
        # A draft is prose, so it is about as long as an answer in the mode open.
        calls = [{**each, "mode": OPEN} for each in unasked(drafter.forecast(), settings, writer.path)]
        show_calls(calls, settings, endpoint.limits)
        show("That is if every draft is sound. Each one that is set aside costs another call.")
        return

    drafter.run(say)
    added = ", ".join(f"{count(rows, 'row')} in {language}" for language, rows in drafter.added.items())
    _show_work(f"Added {added or 'nothing'} to {source.path}", writer)
    needs, findings = drafter.needs(), report.vet(bank.bank, rules) if bank.bank else []
    for need in needs:
        show(f"{need.name} still lacks {count(need.lacking, 'scenario')}.")
    if bank.bank:
        show(report.tally(bank.bank, findings) + (" `prism vet` lists them." if findings else ""))
    if drafter.translates_into and any(each.id not in bank.written_ids for each in bank.dilemmas):
        say("Rows without an id were not translated. Give them one in the column `id`, and run this again.")
    if writer.stop:
        say(f"Not finished. {writer.stop.problem} Running the command again goes on from here.")
        raise typer.Exit(_INTERRUPTED if writer.stop.is_interrupted else ExitCode.FAILED)
    if needs:
        advice = writer.last_problem or "Say more in --about, or use a stronger model."
        say(f"Not finished: {by} wrote nothing more that could be used. {advice}")
    elif added:
        say(f"Next: read {shlex.quote(str(source.path))}, and put an x under strike_out in each row that you reject.")
    raise typer.Exit(ExitCode.ATTENTION if needs or findings else ExitCode.DONE)


def _text(path: Path) -> str:
    text = read_text(path).strip()
    if not text or "\0" in text:
        raise InputError(f"{path} holds no plain text. Write a paragraph in it, and save it as a .txt file.")
    return text


def _show_work(added: str, writer: "Writer") -> None:
    cost = "" if writer.cost is None else f" Drafting has cost about {writer.cost:.4g}."
    show(f"{added}, in {count(writer.calls, 'call')}.{cost}")
    if causes := ", ".join(f"{number:,} {cause}" for cause, number in (+writer.set_aside).most_common()):
        show(f"Replies set aside: {causes}. All replies are in {writer.path}.")
