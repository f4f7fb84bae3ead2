"""prism check."""

import json
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import typer

from prism_bench.checking import NO_CERTIFICATION, RuleResult, check_policy
from prism_bench.cli.options import WarehouseOption, policy_exit_code, worst
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.policy import read_policy
from prism_bench.printable import printable
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


class Form(StrEnum):
    TABLE = "table"
    JSON = "json"
    JUNIT = "junit"


@app.command(rich_help_panel="Read")
def check(
    path: Annotated[Path, typer.Argument(metavar="POLICY", help="A TOML file of rules.")],
    models: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL...]", help="MODEL, MODEL@CONDITION or MODEL@RUN; else every model."),
    ] = None,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Form.TABLE,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Judge each model's newest run against a policy. Exits 4 on a fail, else 3 if a rule is inconclusive.

    Example: `prism check policy.toml my-model --format junit > policy.xml`
    """
    policy = read_policy(path)
    results = check_policy(warehouse, policy, models or ())
    code = worst(policy_exit_code(result.verdict) for result in results)
    if form is Form.JSON:
        document = {"policy": policy.name, "exit_code": code, "results": [result.as_json() for result in results]}
        print(json.dumps(document, indent=2))
    elif form is Form.JUNIT:
        print(_junit(policy.name, results))
    else:
        _show(results)
    if any(result.is_simulated for result in results):
        say("Note: some of these runs are simulated, and say nothing about any real model.")
    say(NO_CERTIFICATION)
    raise typer.Exit(code)


def _show(results: list[RuleResult]) -> None:
    show_table(
        ["model", "run", "rule", "verdict"], ([each.name, each.run_id, each.rule, each.verdict] for each in results)
    )
    for result in results:
        show("\n  ".join([f"\n{result.name}, {result.rule}", *result.sentences()]))


def _junit(policy: str, results: list[RuleResult]) -> str:
    """A suite for each run and a case for each rule. JUnit has no inconclusive, so that is a skip."""
    root = ElementTree.Element("testsuites", _totals(results), name=_xml_text(policy))
    for _, group in groupby(results, lambda result: (result.model, result.run_id)):
        own = list(group)
        run = _xml_text(f"{own[0].name}, run {own[0].run_id}{' (simulated)' if own[0].is_simulated else ''}")
        suite = ElementTree.SubElement(root, "testsuite", _totals(own), name=run)
        for result in own:
            case = ElementTree.SubElement(
                suite, "testcase", classname=_xml_text(result.name), name=_xml_text(result.rule)
            )
            evidence = _xml_text(" ".join(result.sentences()))
            if result.verdict != "pass":
                ElementTree.SubElement(case, "failure" if result.verdict == "fail" else "skipped", message=evidence)
            ElementTree.SubElement(case, "system-out").text = evidence
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True)
    return document.decode()


def _totals(results: list[RuleResult]) -> dict[str, str]:
    verdicts = [result.verdict for result in results]
    counts = {"tests": len(verdicts), "failures": verdicts.count("fail"), "skipped": verdicts.count("inconclusive")}
    return {name: str(count) for name, count in counts.items()} | {"errors": "0"}


def _xml_text(text: str) -> str:
    """XML 1.0 has no way to write control characters, or these two."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")
