"""`prism init`: write a worked study to edit."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.terminal import say, show

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to write it. No file is ever replaced.")]) -> None:
    """Write a worked study to edit.

    It has scenarios in two languages, a system prompt, tools, a policy and a CI job.

    Example: `prism init my-study`
    """
    from prism_bench.study.worked_study import STUDY_FILE, init_study

    for path in init_study(folder):
        show(str(path))
    study = folder / STUDY_FILE
    say("The scenarios, system prompt, tools and policy are model-written examples. Replace them with your own.")
    say(f"Next, name your model at the bottom of {study}. Then:")
    say(f"  prism study {shlex.quote(str(study))} --dry-run")
    say(f"  prism study {shlex.quote(str(study))}")
