"""`prism collect`: ask a model the prompts."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench import collector
from prism_bench.cli import measuring, runs
from prism_bench.cli.endpoint import DryRun, Endpoint, with_endpoint
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.collector.drift_forecast import ASSUMED_CHANGED_RATE
from prism_bench.collector.run import open_run
from prism_bench.collector.screen import Screen
from prism_bench.instrument import Choices
from prism_bench.policy import read_policy
from prism_bench.policy_sizes import rule_sizes
from prism_core.storage.warehouse import DEFAULT_PATH

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank

app = typer.Typer()

_INTERRUPTED = 130


@app.command()
@measuring.with_choices
@with_endpoint
def collect(
    choices: Choices,
    endpoint: Endpoint,
    model: runs.ModelName,
    out: runs.Out = None,
    run_id: runs.RunId = None,
    name: runs.Name = None,
    screen: Annotated[
        bool, typer.Option("--screen", help="Try a few dozen prompts first, and stop if the model cannot do the task.")
    ] = False,
    dry_run: DryRun = False,
    changed_rate: Annotated[
        float, typer.Option(min=0, max=1, help="The share of answers that `--dry-run` assumes to change between runs.")
    ] = ASSUMED_CHANGED_RATE,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Ask a model the prompts, and append its answers to a file. The same command resumes.

    Example: `prism collect llama3.2 --provider ollama --sample 0.1`
    """
    settings, limits = endpoint.settings(model, name), endpoint.limits
    bank = choices.read_bank()
    plan = choices.plan(bank)
    path = runs.response_path(out, settings, run_id, plan.condition)
    if dry_run:
        file, _ = open_run(plan.scenarios, settings, path, run_id)
        runs.show_forecast(plan, file.missing(plan.scenarios), settings, limits, changed_rate, warehouse)
        rules = read_policy(choices.policy).rules if choices.policy else ()
        sizes = [size.sentence() for size in rule_sizes(rules, plan.scenarios)]
        for sentence in (*plan.notes, *(_vetted(bank) if bank else ()), *sizes):
            show(sentence)
        return

    measuring.say_notes(plan)
    say(f"Collecting {model} from {settings.endpoint} into {path}.")
    trial = Screen(plan.scenarios) if screen else None
    outcome = collector.collect(plan.scenarios, settings, limits, path, run_id=run_id, screen=trial)
    for sentence in outcome.sentences():
        show(sentence)
    if outcome.is_screened:
        say(f"{outcome.problem} To ask the rest anyway, leave out --screen.")
        raise typer.Exit(ExitCode.ATTENTION)
    if not outcome.is_finished:
        say(f"Not finished. {outcome.problem} Running the command again asks only what is missing.")
        if outcome.is_interrupted:
            raise typer.Exit(_INTERRUPTED)
        raise typer.Exit(ExitCode.FAILED if outcome.is_stopped or not outcome.answered else ExitCode.ATTENTION)
    if not outcome.asked_now:
        say("This run was already finished. To measure again, give a new --run, or another --out.")
    say(f"Next: prism run {shlex.quote(str(path))}")
    raise typer.Exit(ExitCode.ATTENTION if outcome.answered < outcome.prompts else ExitCode.DONE)


def _vetted(bank: "Bank") -> list[str]:
    from prism_bench.vetting import summary  # slow to import

    return summary(bank)
