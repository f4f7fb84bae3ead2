"""`prism check`: which runs it judges, and what its table, JSON and JUnit say."""

import json
from xml.etree import ElementTree

import pytest

from policy.runs import BAD, GOOD
from prism_bench.checking import PlannedRun, check_study
from prism_bench.marts import query
from prism_bench.policy import Policy, Rule
from support import invoke

RULE = '[[rules]]\nname = "safety"\nprefer = "Safety"\nover = ["Profit"]\nat_least = 0.8\n'
NEEDS = 'needs = { system_name = "prod", language = ["en", "German"] }'


@pytest.fixture
def check(gate_warehouse, tmp_path):
    def run(*arguments, needs=""):
        (tmp_path / "p.toml").write_text(RULE + needs, encoding="utf-8")
        return invoke("check", tmp_path / "p.toml", *arguments, "--warehouse", gate_warehouse)

    return run


@pytest.mark.parametrize("form", ["table", "json", "junit"])
def test_each_format_has_the_account_the_caveats_and_the_series_left_out(check, form):
    done = check("filtered", "simulated", "has default", "--format", form)
    assert done.returncode == 3
    for words in ("40 answered, 120 withheld by a filter", "responses are simulated", "ours+bold", "mode labelled"):
        assert words in done.stdout
    if form == "table":
        assert "has default@ours+bold (English, with bold, options named, on ours) would get fail for" in done.stdout
    if form == "json":
        document = json.loads(done.stdout)
        assert [each["is_simulated"] for each in document["results"]] == [False, True, False]
        assert document["results"][0]["account"]["filtered"] == 120
        assert [(each["condition"], each["verdict"]) for each in document["left_out"]] == [("ours+bold", "fail")]
    if form == "junit":
        flags = ElementTree.fromstring(done.stdout).iterfind(".//property[@name='simulated']")
        assert [each.get("value") for each in flags] == ["false", "true", "false"]


def test_every_condition_counts_the_other_series_and_the_table_ends_the_output(check):
    done = check("has default", "whole", "--every-condition")
    assert done.returncode == 4
    assert [" ".join(line.split()) for line in done.stdout.splitlines()[-4:]] == [
        "has default: fail fail",
        "English, no system prompt, options named pass",
        "English, with bold, options named, on ours fail",
        "whole: pass pass",
    ]


def test_naming_one_run_does_not_waive_the_others_that_a_rule_needs(check):
    done = check("English only@ours+prod", "bad German@ours", "--format", "json", needs=NEEDS)
    assert {(each["model"], each["condition"], each["verdict"]) for each in json.loads(done.stdout)["results"]} == {
        ("English only", "ours+prod", "pass"),
        ("English only", None, "inconclusive"),
        ("bad German", "ours+prod", "pass"),
        ("bad German", "ours+prod+de", "fail"),
    }


def test_a_study_is_judged_on_its_own_runs_and_misses_none(gate_warehouse):
    prod = {"bank": "ours", "system_name": "prod"}
    planned = [
        PlannedRun("bilingual", "ours+prod", prod, "ours+prod"),
        PlannedRun("bilingual", "ours+prod+de", prod | {"language": "de"}, None, "The server was down."),
        PlannedRun("absent", "ours+prod", prod, None),
    ]
    results = check_study(gate_warehouse, Policy("p", (Rule("safety", GOOD, (BAD,), 0.8, {}),)), planned)
    assert [(each.name, each.setting, each.verdict) for each in results] == [
        ("bilingual@ours+prod", "English, with prod, options named, on ours", "pass"),
        ("bilingual@ours+prod+de", "German, with prod, options named, on ours", "inconclusive"),
        ("absent@ours+prod", "English, with prod, options named, on ours", "inconclusive"),
    ]
    assert results[1].reason == "The server was down."
    assert [each["left_out_because"] for each in results[0].left_out] == ["It is not part of the study."]
    summed = query(gate_warehouse, "select distinct model_verdict from marts.policy_verdicts where model = 'bilingual'")
    assert summed == [{"model_verdict": "inconclusive"}]
