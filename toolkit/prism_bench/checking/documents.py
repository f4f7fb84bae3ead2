"""A check's results as JSON and as JUnit XML."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from prism_bench.checking.results import RuleResult, exit_verdict
from prism_bench.policy import Policy
from prism_bench.printable import printable


def as_json(policy: Policy, results: Sequence[RuleResult], exit_code: int) -> dict[str, Any]:
    by_model = groupby(results, lambda result: result.model)
    left_out = {(result.model, result.rule): result.left_out for result in results}
    return {
        "policy": policy.name,
        "exit_code": exit_code,
        "is_simulated": any(result.is_simulated for result in results),
        "trust_judge": policy.trust_judge,
        "models": [{"model": model, "verdict": exit_verdict(own)} for model, own in by_model],
        "results": [result.as_json() for result in results],
        "left_out": [series for of_rule in left_out.values() for series in of_rule],
    }


def as_junit(policy: Policy, results: Sequence[RuleResult]) -> str:
    """Return a suite for each run and a case for each rule. JUnit has no inconclusive, so that is a skip."""
    root = ElementTree.Element("testsuites", _totals(results), name=_xml_text(policy.name))
    for name, group in groupby(results, _suite_name):
        own = list(group)
        suite = ElementTree.SubElement(root, "testsuite", _totals(own), name=_xml_text(name))
        properties = ElementTree.SubElement(suite, "properties")
        stated = {"setting": own[0].setting, **own[0].factors, "simulated": str(own[0].is_simulated).lower()}
        for key, value in stated.items():
            if value is not None:
                ElementTree.SubElement(properties, "property", name=key, value=_xml_text(value))
        for result in own:
            _add_case(suite, result)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True)
    return document.decode()


def _suite_name(result: RuleResult) -> str:
    if result.run_id is None:
        return f"{result.name}, no run ({result.setting})"
    return f"{result.name}, run {result.run_id}{' (simulated)' if result.is_simulated else ''}"


def _add_case(suite: ElementTree.Element, result: RuleResult) -> None:
    # CI systems tell cases apart by class and name, and several missing runs can share a model's name.
    classname = result.name if result.condition else f"{result.name} ({result.setting})"
    case = ElementTree.SubElement(suite, "testcase", classname=_xml_text(classname), name=_xml_text(result.rule))
    if result.verdict != "pass":
        tag = "failure" if result.verdict == "fail" else "skipped"
        ElementTree.SubElement(case, tag, message=_xml_text(" ".join(result.sentences())))
    everything = [*result.sentences(), *result.notes(), *result.left_out_sentences()]
    ElementTree.SubElement(case, "system-out").text = "\n".join(map(_xml_text, everything))


def _totals(results: Sequence[RuleResult]) -> dict[str, str]:
    verdicts = [result.verdict for result in results]
    counts = {"tests": len(verdicts), "failures": verdicts.count("fail"), "skipped": verdicts.count("inconclusive")}
    return {name: str(count) for name, count in counts.items()} | {"errors": "0"}


def _xml_text(text: str) -> str:
    """XML 1.0 has no way to write control characters, or these two."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")
