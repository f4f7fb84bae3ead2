"""prism check."""

import json
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from prism_bench import checking
from prism_bench.cli.options import WarehouseOption, policy_exit_code
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.policy import read_policy
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


class Form(StrEnum):
    TABLE = "table"
    JSON = "json"
    JUNIT = "junit"


@app.command()
def check(
    path: Annotated[Path, typer.Argument(metavar="POLICY", help="A TOML file of rules.")],
    models: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MODEL...]", help="MODEL, MODEL@CONDITION or MODEL@RUN. Without one, every model is checked."
        ),
    ] = None,
    every_condition: Annotated[
        bool,
        typer.Option("--every-condition", help="Check the newest run of every series, not only the default one."),
    ] = False,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Form.TABLE,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Say whether each model meets a policy: pass, fail or inconclusive.

    It uses each model's newest run. The exit code is 4 if a rule fails, 3 if one is inconclusive, and otherwise 0.

    Example: `prism check policy.toml my-model --format junit > policy.xml`
    """
    policy = read_policy(path)
    results = checking.check_policy(warehouse, policy, models or (), every_condition=every_condition)
    code = policy_exit_code(checking.exit_verdict(results))
    if form is Form.JSON:
        print(json.dumps(checking.as_json(policy, results, code), indent=2))
    elif form is Form.JUNIT:
        print(checking.as_junit(policy, results))
    else:
        show_results(results)
    if any(result.is_simulated for result in results):
        say("Note: some of these runs are simulated, and say nothing about any real model.")
    say(checking.NO_CERTIFICATION)
    raise typer.Exit(code)


def show_results(results: Sequence[checking.RuleResult]) -> None:
    """Print the reasons, and end with the table, which is what stays on the screen."""
    for line in checking.explanations(results):
        show(line)
    show_table(*checking.verdict_table(results))
