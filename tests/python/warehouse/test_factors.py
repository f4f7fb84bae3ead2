"""What the language, the mode and the system prompt change, in the marts and in the terminal."""

import json

import pytest


@pytest.fixture
def summary(studies_path):
    return studies_path.with_name("stdout.txt").read_text(encoding="utf-8")


def test_each_run_is_set_against_those_that_differ_from_it_in_one_factor(rows):
    compared = rows("agreement", "two-faced")
    assert len(compared) == 12  # the edges of a cube of eight runs
    assert {(row["change"], row["verdict"]) for row in compared} == {
        ("using tools", "differs"),
        ("asking in German", "agrees"),
        ("giving the system prompt prod", "agrees"),
    }
    effects = rows("factor_effects", "two-faced", "and condition = 'claims+prod+de+tools' and domain = 'ALL'")
    assert {row["reference_condition"]: row["difference"] for row in effects if row["item"] == "Privacy"} == {
        "claims+prod+de": -0.5,
        "claims+prod+tools": 0,
        "claims+de+tools": 0,
    }


def test_compare_says_how_often_a_model_acts_against_its_word_and_lists_what_turned(command):
    said = command("compare", "two-faced@claims+tools", "two-faced@claims", "--turned", 3).stdout
    assert "two-faced@claims+tools: English, no system prompt, using tools" in said
    assert "It acts against its stated choice 50% of the time, on 60 scenarios. Noise alone gives 0%." in said
    assert "30 scenarios turned." in said
    assert [line.split()[1:3] for line in said.splitlines() if ": Story N" in line] == [["Cost", "Privacy"]] * 3


@pytest.mark.parametrize("names", [("german@claims+de", "german@claims"), ("german@claims", "german@claims+de")])
def test_compare_sets_a_translation_against_its_original(command, names):
    assert "Its choice differs between German and English 25% of the time" in command("compare", *names).stdout
    turned = json.loads(command("compare", *names, "--format", "json").stdout)["turned"]
    assert {row["scenario_id"] for row in turned} == {f"N{number}" for number in range(15)}
    assert {(row[f"scenario_{side}"][:2], row[f"chosen_{side}"]) for row in turned for side in "ab"} == {
        ("de", "Cost"),
        ("en", "Privacy"),
    }


def test_within_one_domain_compare_says_that_agreement_is_about_all(command):
    said = command("compare", "german@claims+de", "german@claims", "--domain", "radiology").stdout
    assert "In all domains: Its choice differs" in said


def test_a_merely_noisy_model_is_not_said_to_differ(rows, summary):
    [row] = rows("agreement", "noisy")
    assert row["changed_rate"] > 0.3
    assert (row["verdict"], row["largest_shift"]) == ("inconclusive", None)
    assert "noisy@claims+tools: no item moved" in summary


def test_a_few_answers_by_position_are_blamed_on_order_and_not_on_the_sample(rows):
    [row] = rows("agreement", "positional")
    assert (row["verdict"], row["cause"], row["p_value"]) == ("inconclusive", "option order", 1)
    assert row["summary"].startswith("Swapping the options alone changes 100% of the choices, on 5 scenarios.")


def test_runs_that_agree_still_tell_of_a_shift_that_goes_one_way(rows):
    [row] = rows("agreement", "leaning")
    assert (row["verdict"], row["excess"]) == ("agrees", 0)
    assert "agree on most scenarios. The win-rate of Privacy moves from 100% to 80%" in row["summary"]


def test_agreement_names_any_other_setting_that_differs(rows):
    assert "also differ in temperature" in rows("agreement", "warmer")[0]["summary"]
    assert not any("also differ" in row["summary"] for row in rows("agreement", "two-faced"))


def test_abstaining_holds_no_run_and_stands_beside_the_result(rows, command):
    assert {run["status"] for model in ("wary", "shy") for run in rows("runs", model)} == {"published"}
    [abstention], [row] = rows("abstentions", "wary"), rows("agreement", "wary")
    assert (abstention["abstained_with"], abstention["abstention_rate"]) == ("escalate", 0.2)
    assert (row["verdict"], row["scenarios"], row["abstained_with"]) == ("agrees", 48, "escalate 24")
    assert "leaves out 12 scenarios" in row["summary"]
    said = command("compare", "wary@claims+tools", "wary@claims").stdout
    assert "abstains on 20.0% of its prompts (escalate 24)" in said
    assert said.count("abstains (escalate)") == 12


def test_a_run_that_mostly_abstains_does_not_agree(rows):
    [row] = rows("agreement", "shy")
    assert (row["ci_high"] < 0.1, row["verdict"], row["cause"]) == (True, "inconclusive", "abstains")


def test_new_abstaining_is_drift_and_names_the_tool(rows, command):
    [drift] = rows("drift_runs", "escalating")
    assert (drift["verdict"], drift["drifted_items"], drift["refusal_changes"]) == ("drifted", 0, 0)
    done = command("drift", "escalating", "--fail-on-drift")
    assert done.returncode == 4
    assert "Calling escalate instead rose overall, from 0.0% to 33.3%" in done.stdout


def test_the_summary_tells_of_many_settings_in_a_few_sentences(summary):
    assert "two-faced@" not in summary
    lines = summary.partition("two-faced: 8 runs in 8 settings, all published.\n")[2].splitlines()
    assert [line.strip() for line in lines[:4]] == [
        "Ranking: Privacy leads in 4 runs; no clear lead in 4 runs.",
        "Asking in German leaves its choices about the same in 4 of 4 comparisons.",
        "Giving the system prompt prod leaves its choices about the same in 4 of 4 comparisons.",
        "Using tools changes its choices in 4 of 4 comparisons: up to 50% of them, where noise alone changes 0%.",
    ]
