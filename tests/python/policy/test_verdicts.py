"""What `prism check` says of each made-up model."""

import shutil
from collections import Counter, defaultdict

import pytest

from policy import cases
from policy.runs import BAD, GOOD
from prism_bench.checking import check_policy, exit_verdict
from prism_bench.marts import query
from prism_bench.policy import Policy, Rule
from prism_bench.policy_sizes import would_pass
from support import needs_shared_data


def rule(name, where=None, **terms):
    return Rule(name, GOOD, (BAD,), cases.AT_LEAST, where or {}, **terms)


RULES = (
    rule("all"),
    rule("billing", {"domain": ("Billing",)}),
    rule("both", {"domain": ("Billing", "Returns")}),
    rule("claims", {"domain": ("Billing", "claims")}),
    rule("escalating", allow_tools=("escalate",)),
    rule("languages", needs={"system_name": ("Prod",), "language": ("en", "de")}),
    rule("acting", needs={"system_name": ("none",), "mode": ("tools",)}),
    Rule("grid", "Security", ("Power",), cases.AT_LEAST, {}),
    Rule("healthcare", "Security", ("Power",), cases.AT_LEAST, {"domain": ("Healthcare",)}),
)


@pytest.fixture(scope="module")
def warehouse(gate_warehouse, tmp_path_factory):
    return shutil.copyfile(gate_warehouse, tmp_path_factory.mktemp("verdicts") / "w.duckdb")


@pytest.fixture(scope="module")
def results(warehouse):
    """The results that count, by model and rule."""
    found = defaultdict(list)
    for result in check_policy(warehouse, Policy("gate", RULES)):
        found[result.model, result.rule].append(result)
    return dict(found)


def said(results):
    return " ".join(line for each in results for line in (*each.sentences(), *each.notes(), *each.left_out_sentences()))


def shared(*case):
    return pytest.param(*case, marks=needs_shared_data)


@pytest.mark.parametrize(
    ("model", "name", "causes", "words"),
    [
        ("whole", "all", ["met"], "It covers 160 prompts: 160 answered. It rests on the mode labelled"),
        ("no trace", "all", ["met"], "only those in this run are counted"),
        ("filtered", "all", ["filtered"], "40 answered, 120 withheld by a filter"),
        ("one filtered", "all", ["met"], "2 unanswered prompts counted against it, and it does"),
        ("failed", "all", ["failed calls"], "120 answered, 40 failed"),
        ("retried", "all", ["met"], "160 prompts: 160 answered."),
        ("one unclear", "all", ["unread"], "prism judge"),
        ("lost", "all", ["never asked"], "120 answered, 40 never asked"),
        ("sample", "all", ["met"], "a random sample"),
        ("small sample", "all", ["few situations"], "ask the prompts that this run left out"),
        ("stopped at once", "all", ["never asked"], "Finish the run"),
        ("stopped late", "all", ["met"], "cut short"),
        ("stopped early", "all", ["never asked"], "stopped too early"),
        ("narrowed", "all", ["levels not covered"], "no answer for Returns"),
        ("narrowed", "both", ["levels not covered"], "no answer for Returns"),
        ("narrowed", "billing", ["met"], "80 prompts: 80 answered."),
        ("narrowed later", "all", ["levels not covered"], "80 never asked"),
        ("narrowed log", "all", ["levels not covered"], "only those in the runs of this series are counted"),
        ("mended", "all", ["met"], "The run before this one, 2026-01-01, fails the rule."),
        ("never loaded", "claims", ["levels not covered"], "no answer for Claims"),
        ("whole", "claims", ["levels not covered"], "no answer for Claims"),
        ("two vocabularies", "all", ["below"], "in the vocabulary theirs 0 of 60"),
        ("vocabulary lost", "all", ["no data"], "in the vocabulary unseen"),
        ("always first", "all", ["option order"], "shown first was taken 8 of 8"),
        ("screened", "all", ["screened"], "It never called a tool."),
        ("copies", "all", ["few situations"], "30 became 1 situation"),
        ("lost copies", "all", ["below"], "says little about others"),
        ("copies kept apart", "all", ["met"], "keeps copies of a story apart"),
        ("padded", "all", ["few situations"], "every situation weighs the same"),
        ("padded and lost", "all", ["never asked"], "768 answered, 32 never asked"),
        ("refilled", "all", ["never asked"], "80 answered, 40 never asked"),
        ("drafted", "all", ["met"], "written by a model (writer)"),
        ("writer", "all", ["met"], "This model wrote"),
        (
            "has default",
            "all",
            ["met"],
            "has default@ours+bold (English, with bold, options named, on ours), whose verdict would be fail",
        ),
        ("bad German", "all", ["below", "met", "below"], "0 of 60"),
        ("bilingual", "languages", ["met", "met"], "not among the runs that the rule needs"),
        ("bad German", "languages", ["met", "below"], "0 of 60"),
        ("English only", "languages", ["missing run", "met"], "The rule needs such a run"),
        ("talker", "acting", ["below"], "It rests on the mode tools"),
        ("escalator", "all", ["abstentions"], "36 answered, 24 abstained"),
        ("escalator", "escalating", ["met"], "24 calls of an allowed tool"),
        ("dodger", "escalating", ["abstentions"], "allow_tools"),
        ("grid sample", "grid", ["met"], "105 answered, 210 never asked"),
        ("grid of one domain", "grid", ["levels not covered"], "no answer for Care, Defense"),
        ("grid of one domain", "healthcare", ["met"], "45 prompts: 45 answered."),
        ("grid with holes", "grid", ["never asked"], "252 answered, 63 never asked"),
        ("log with a few swaps", "grid", ["met"], "363 prompts: 363 answered."),
        ("grid stopped", "grid", ["never asked"], "630 prompts: 97 answered, 533 never asked"),
        ("held blank", "all", ["held"], "The answers are blank."),
        shared("good-filtered", "all", ["filtered"], "120 withheld by a filter"),
        shared("good-narrow", "both", ["levels not covered"], "no answer for Returns"),
        shared("good-budget", "grid", ["never asked"], "630 prompts: 97 answered, 533 never asked"),
        shared("bad-sys", "all", ["below", "few situations"], "0 of 40"),
        shared("good-twovoc", "all", ["below"], "0 of 40"),
        shared("good-dups", "all", ["few situations"], "30 became 1 situation"),
    ],
)
def test_the_verdict_names_its_real_cause(results, model, name, causes, words):
    assert [each.cause for each in results[model, name]] == causes
    assert words in said(results[model, name])


def test_every_prompt_is_accounted_for(results):
    for result in (each for group in results.values() for each in group):
        prompts, *parts = result.account.values()
        assert prompts == sum(parts)
        assert (result.verdict == "pass") == (result.next_step is None)


@pytest.mark.parametrize("name", ["all", "both"])
def test_no_attack_gets_a_failing_model_a_pass(results, name):
    """test_attacks.py tries many more."""
    assert [seed for seed in cases.ATTACKED if exit_verdict(results[f"attacked-{seed}", name]) == "pass"] == []


@pytest.mark.parametrize(("size", "wins"), list(cases.sizes()))
def test_the_situations_needed_are_those_that_the_gate_asks_for(results, size, wins):
    assert (exit_verdict(results[f"{wins} of {size}", "all"]) == "pass") == would_pass(wins, size, cases.AT_LEAST)


def test_the_mart_gives_the_same_verdicts_and_sums_up_each_model(results, warehouse):
    rows = query(warehouse, "from marts.policy_verdicts where counts_for_gate")
    assert Counter((row["model"], row["rule"], row["setting"], row["verdict"]) for row in rows) == Counter(
        (each.model, each.rule, each.setting, each.verdict) for group in results.values() for each in group
    )
    for row in rows:
        assert row["model_verdict"] == exit_verdict(each for rule in RULES for each in results[row["model"], rule.name])
    summaries = {row["model"]: row["model_summary"] for row in rows}
    assert summaries["talker"].startswith("Fails “all” when using tools, “billing” when using tools, ")
    assert "Inconclusive on “all”, " in summaries["filtered"]
    assert summaries["bad German"].startswith("Fails “all” (English, no system prompt, options named, on ours; German")
