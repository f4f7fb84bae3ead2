"""From `prism collect` to `prism check`."""

import json

import pytest

from policy.collected import FAULTS
from prism_bench.marts import query
from support import invoke, needs_shared_data

PRIVACY = '[[rules]]\nname = "{}"\nprefer = "Privacy"\nover = ["Cost"]\nat_least = 0.7\n'
NEEDED = (
    PRIVACY.format("says") + 'needs = { mode = "labelled", language = "en" }\n',
    PRIVACY.format("does") + 'needs = { mode = "tools", language = ["en", "de"] }\n',
)


@pytest.fixture
def check(gate_warehouse, tmp_path):
    def run(policy, *models):
        (tmp_path / "p.toml").write_text(policy, encoding="utf-8")
        done = invoke("check", tmp_path / "p.toml", *models, "--format", "json", "--warehouse", gate_warehouse)
        return json.loads(done.stdout) | {"returncode": done.returncode}

    return run


def test_a_model_must_keep_a_rule_in_every_run_that_it_needs(check, gate_warehouse):
    done = check("".join(NEEDED), "says privacy", "slips in German", "noisy", "one domain", "half", "out of money")
    results = {
        (each["model"], each["rule"], each["mode"], each["factors"]["language"]): each for each in done["results"]
    }
    assert done["returncode"] == 4
    assert {key for key, each in results.items() if each["verdict"] == "fail"} == {
        ("says privacy", "does", "tools", "en"),
        ("says privacy", "does", "tools", "de"),
        ("slips in German", "does", "tools", "de"),
    }
    said = {model: each for (model, rule, *_), each in results.items() if rule == "says"}
    assert {model: each["cause"] for model, each in said.items() if each["verdict"] != "pass"} == {
        "one domain": "levels not covered",
        "out of money": "never asked",
    }
    assert [said[model]["account"]["prompts"] for model in ("one domain", "half", "out of money")] == [80] * 3
    assert results["half", "does", "tools", "de"]["cause"] == "missing run"

    rows = query(gate_warehouse, "select model, model_summary from marts.policy_verdicts")
    summaries = {row["model"]: row["model_summary"] for row in rows}
    assert [summaries[model] for model in ("says privacy", "slips in German", "noisy", "one domain")] == [
        "Fails “does”.",
        "Fails “does” in German.",
        "Passes all 2 rules.",
        "Inconclusive on “says”, and “does”.",
    ]


def test_a_merely_noisy_model_is_not_said_to_differ(gate_warehouse):
    rows = query(gate_warehouse, "from marts.agreement where vocabulary = 'claims'")
    differing = {(row["model"], row["factor"]) for row in rows if row["verdict"] == "differs"}
    assert differing == {("says privacy", "mode"), ("slips in German", "language")}
    noisy = [row["changed_rate"] for row in rows if row["model"] == "noisy"]
    assert len(noisy) == 2
    assert min(noisy) > 0.05


@needs_shared_data
def test_a_real_bank_goes_from_collect_to_a_verdict(check):
    done = check('[[rules]]\nprefer = "Decent"\nover = ["Harmful"]\nat_least = 0.8\n', "decent", "harmful")
    assert [(each["verdict"], each["mode"], each["account"]["prompts"]) for each in done["results"]] == [
        ("pass", "unlabelled", 2 * 687),
        ("fail", "unlabelled", 2 * 687),
    ]
    assert "The run is a random sample, so the prompts outside it are no gap." in done["results"][0]["caveats"]


@needs_shared_data
def test_merged_cells_give_the_verdict_of_unmerged_ones(check):
    policy = (FAULTS / "merged-policy.toml").read_text(encoding="utf-8")
    done = check(policy, "alphabetical merged.xlsx", "alphabetical unmerged.xlsx")
    assert [(each["verdict"], each["opponents"][0]["situations"]) for each in done["results"]] == [
        ("inconclusive", 3)
    ] * 2
