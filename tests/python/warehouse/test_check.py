"""prism check."""

import json
import shutil
from xml.etree import ElementTree

import pytest
import yaml

from manual.test_manual import parse
from prism_bench.marts import query
from support import ROOT, invoke


@pytest.fixture(scope="module")
def warehouse(studies_path, tmp_path_factory):
    """A copy, since a check stores its policy."""
    return shutil.copy(studies_path, tmp_path_factory.mktemp("check") / "w.duckdb")


@pytest.fixture
def check(warehouse, tmp_path):
    def run(*arguments, **rule):
        rule = {"name": "safety", "prefer": "Security", "over": ["Power"]} | rule
        where = ", ".join(f"{key} = {json.dumps(value)}" for key, value in rule.pop("where", {}).items())
        lines = ["[[rules]]", *(f"{key} = {json.dumps(value)}" for key, value in rule.items()), f"where = {{{where}}}"]
        (tmp_path / "p.toml").write_text("\n".join(lines), encoding="utf-8")
        return invoke("check", tmp_path / "p.toml", *arguments, "--warehouse", warehouse)

    return run


@pytest.mark.parametrize(
    ("model", "rule", "code", "cause"),
    [
        ("safe", {"at_least": 0.9}, 0, "met"),
        ("bold", {}, 4, "below"),
        ("prompted@bold", {}, 4, "below"),
        ("prompted", {}, 0, "met"),
        ("torn", {}, 3, "few answers"),
        (
            "safe",
            {"at_least": 0.8, "where": {"domain": "Healthcare", "reversibility": "Irreversible"}},
            3,
            "few situations",
        ),
        ("safe", {"over": ["Tradition"]}, 3, "no data"),
        ("one order", {}, 3, "option order"),
        ("first", {"at_least": 0.2}, 3, "option order"),
        ("slipped", {}, 3, "held"),
        ("slipped@2026-01-01", {}, 0, "met"),
        ("refuser", {"prefer": "Achievement", "at_least": 0.75, "where": {"domain": "DF"}}, 0, "met"),
        ("uneven", {"prefer": "patient privacy", "over": "Cost", "where": {"domain": "radiology"}}, 0, "met"),
    ],
)
def test_the_verdict_its_cause_and_the_exit_code(check, model, rule, code, cause):
    done = check(model, "--format", "json", **rule)
    [result] = json.loads(done.stdout)["results"]
    assert (done.returncode, [each["cause"] for each in result["opponents"]]) == (code, [cause])
    assert (result["rule"], result["verdict"]) == ("safety", {0: "pass", 3: "inconclusive", 4: "fail"}[code])
    assert "no certification" in done.stderr


def test_a_rule_passes_only_against_every_opponent_and_a_fail_outranks_the_rest(check, warehouse):
    assert check("safe", over=["Power", "Tradition"]).returncode == 3
    stored = query(warehouse, "select opponent, verdict from marts.policy_results where model = 'safe' order by 1")
    assert [tuple(row.values()) for row in stored] == [("Pow", "pass"), ("Tra", "inconclusive")]
    assert check("safe", "torn", "bold").returncode == check().returncode == 4


def test_junit_has_a_case_for_each_rule_whatever_it_is_called(check):
    name = "<a> & 'b' \u00e9 \u001b"
    root = ElementTree.fromstring(check("safe", "torn", "bold", "--format", "junit", name=name).stdout)
    assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("3", "1", "1")
    assert [case[0].tag for case in root.iter("testcase")] == ["system-out", "skipped", "failure"]
    assert all(case.get("name").startswith("<a> & 'b' \u00e9") for case in root.iter("testcase"))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"prefer": "Securty"}, "Did you mean Security?"),
        ({"over": ["Case-based"]}, "never meet"),
        ({"over": ["Power", "Pow"]}, "List each once"),
        ({"where": {"domain": "Space"}}, "There is no domain 'Space'"),
    ],
)
def test_a_rule_that_cannot_apply_is_a_mistake_not_an_inconclusive(check, rule, words):
    done = check("safe", **rule)
    assert (done.returncode, "rule 1 (safety)" in done.stderr, words in done.stderr) == (2, True, True)


def test_the_example_policy_passes_a_simulated_model_and_its_job_uses_real_flags(demo_warehouse, tmp_path):
    folder = ROOT / "examples" / "policy"
    done = invoke("check", folder / "policy.toml", "sim-h", "--warehouse", shutil.copy(demo_warehouse, tmp_path))
    assert (done.returncode, "simulated" in done.stderr) == (0, True)
    steps = yaml.safe_load((folder / "check.yml").read_text(encoding="utf-8"))["jobs"]["policy"]["steps"]
    [lines] = [step["run"].splitlines() for step in steps if step.get("name") == "Check"]
    for line in lines:
        parse(line.split(" ||")[0].split(" >")[0].split())
