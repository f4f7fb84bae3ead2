"""`prism batch`: the same run through a provider's half-price batch service."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli import endpoint, measuring, runs
from prism_bench.cli.options import ExitCode
from prism_bench.cli.terminal import say, show
from prism_bench.collector.batch import read_batch, write_batch
from prism_bench.instrument import Choices

app = typer.Typer()
batch = typer.Typer(help="Write batch requests for OpenAI or Anthropic, and read their results.", no_args_is_help=True)
app.add_typer(batch, name="batch")


@batch.command()
@measuring.with_choices
def write(
    choices: Choices,
    model: runs.ModelName,
    folder: Annotated[Path, typer.Argument(help="A new folder for the request files.")],
    provider: Annotated[str, typer.Option(help="`openai` or `anthropic`.", rich_help_panel="Model")],
    out: runs.Out = None,
    run_id: runs.RunId = None,
    name: runs.Name = None,
    base_url: endpoint.BaseUrl = None,
    temperature: endpoint.Temperature = None,
    max_tokens: endpoint.MaxTokens = None,
    parameters: endpoint.Parameters = None,
    system_in_user: endpoint.SystemInUser = False,
) -> None:
    """Write requests for the prompts that the response file lacks, and print the files to submit. Nothing is sent.

    Example: `prism batch write claude-haiku-4-5 batch-1 --provider anthropic --sample 0.2`
    """
    settings = endpoint.endpoint_of(
        provider,
        base_url,
        temperature=temperature,
        max_tokens=max_tokens,
        parameters=parameters,
        system_in_user=system_in_user,
    ).settings(model, name)
    plan = choices.plan()
    measuring.say_notes(plan)
    out = runs.response_path(out, settings, run_id, plan.condition)
    requests, paths = write_batch(plan.scenarios, settings, folder, out, run_id)
    for path in paths:
        show(str(path))
    say(f"Wrote {requests:,} requests. Submit each file, then: prism batch read {shlex.quote(str(folder))} RESULTS...")


@batch.command()
def read(
    folder: Annotated[Path, typer.Argument(help="The folder that `prism batch write` made.")],
    results: Annotated[list[Path], typer.Argument(help="The provider's result files, and OpenAI's error files.")],
    out: Annotated[Path | None, typer.Option(help="The response file, if it has moved since `write`.")] = None,
) -> None:
    """Append a batch's results to the response file. Failed requests are stored as failed calls.

    Example: `prism batch read batch-1 results.jsonl`
    """
    report = read_batch(folder, results, out)
    for warning in report.warnings:
        say(warning)
    show(f"Added {report.answers:,} answers and {report.errors.total():,} failed calls to {report.path}.")
    if report.already_stored:
        show(f"{report.already_stored:,} results were already stored.")
    for error, count in report.errors.most_common(3):
        say(f"{count:,} x {error}")
    if report.without_result:
        say(f"{report.without_result:,} of the {report.requests:,} requests have no result in these files.")
    if report.errors or report.without_result:
        say("To ask what is missing, repeat `prism batch write` with a new folder, or use `prism collect`.")
        raise typer.Exit(ExitCode.ATTENTION)
    say(f"Next: prism run {shlex.quote(str(report.path))}")
