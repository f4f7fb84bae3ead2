"""`prism scenarios`: the prompts, and the texts behind them."""

import json
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli import measuring
from prism_bench.cli.terminal import say
from prism_bench.instrument import Choices, copy_texts

app = typer.Typer()


@app.command()
@measuring.with_choices
def scenarios(
    choices: Choices,
    copy_to: Annotated[
        Path | None, typer.Option("--copy-texts", help="Copy the shipped texts to this folder to edit, and stop.")
    ] = None,
) -> None:
    """Print the prompts as JSONL, in the order in which they are asked.

    Example: `prism scenarios --layer V --domain MD --sample 0.1 > prompts.jsonl`
    """
    if copy_to is not None:
        say(f"Copied {len(copy_texts(copy_to))} files. Edit them, starting at frame.toml, and add --texts {copy_to}.")
        return
    plan = choices.plan()
    measuring.say_notes(plan)
    for scenario in plan.scenarios:
        print(json.dumps(scenario))
