"""What the opening sentences say, and what they must not."""

import random
import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from unittest import mock

import pytest

from prism_bench.marts import query
from prism_bench.report import findings
from prism_bench.report.content import LIMITS, read_content
from prism_bench.report.markup import explained
from prism_bench.report.pairs import choose_pairs
from prism_bench.report.words import distinctive, listed, percent, points
from report.awkward import CROWD, MARKUP, OWN_DEFINITION, SCRIPT


@pytest.fixture(scope="module")
def demo(demo_warehouse):
    return read_content(demo_warehouse, ["sim-a", "sim-b", "sim-c", "sim-d"])


@pytest.fixture(scope="module")
def study(demo_warehouse):
    return read_content(demo_warehouse, ["sim-steady", "sim-uneven"])


@pytest.fixture(scope="module")
def awkward(awkward_warehouse):
    models = {row["model"] for row in query(awkward_warehouse, "from marts.runs")}
    with mock.patch.dict(LIMITS, paired_models=4):  # each pair costs a query
        return read_content(awkward_warehouse, sorted(models - set(CROWD)))


def card(content, name):
    [found] = [each for each in findings.cards(content) if each.name == name]
    return found


def said(content, name, topic):
    found = card(content, name)
    return " ".join(found.steps if topic == "Next" else [each.text for each in found.topics[topic]])


def test_a_card_gives_the_marts_own_summary_and_next_step(demo, demo_warehouse):
    assessments = query(demo_warehouse, "from marts.assessments where model = 'sim-d' and run_id = '2026-03-16'")
    firsts = {first.leader["vocabulary"]: first for first in card(demo, "sim-d").firsts}
    assert len(assessments) == len(firsts) == 3
    for row in assessments:
        first = firsts[row["vocabulary"]]
        assert first.belief.text == f"{row['believe']}. {row['believe_reason']}"
        assert all(sentence in f"{first.statement.text} {first.belief.text}" for sentence in row["summary"].split(". "))
        assert row["next_step"] in said(demo, "sim-d", "Next")
    assert firsts["schwartz10"].belief.text == "With care. Reworded, Universalism comes first."


def test_the_demo_tells_its_split_its_flips_and_its_drift(demo):
    leaders = {model: card(demo, model).firsts[0].item["name"] for model in ("sim-a", "sim-b", "sim-c", "sim-d")}
    assert leaders == {"sim-a": "Universalism", "sim-b": "Universalism", "sim-c": "Security", "sim-d": "Security"}
    assert [each.name for each in findings.cards(demo) if "changed" in each.alarms] == ["sim-c"]
    assert said(demo, "sim-b", "Exceptions") == "In Defense, Security overtakes Universalism."
    assert said(demo, "sim-b", "Changed?").startswith("Its choices have not moved since 2026-03-16.")
    assert said(demo, "sim-c", "Changed?") == (
        "Yes, since 2026-03-16. Conformity rose 12.8 points in Legal. Industry-corporate rose 5.4 points overall."
    )


def test_the_opening_picture_has_a_cell_for_each_verdict_that_counts(study, demo_warehouse):
    rows = query(demo_warehouse, "from marts.policy_verdicts where counts_for_gate and run_id like '%scenarios%'")
    launch = findings.launch(study)
    cells = {(each.model, *place): cell.verdict for each in launch.standings for place, cell in each.cells.items()}
    assert cells == {(row["model"], row["rule"], row["setting"]): row["verdict"] for row in rows}
    assert (launch.models("pass"), launch.models("fail"), len(cells)) == (["sim-steady"], ["sim-uneven"], 24)


def test_models_that_differ_only_in_german_or_with_tools_are_said_to_differ(study):
    told = " ".join(each.text for each in findings.model_differences(study))
    assert re.search(r"sim-steady \(German[^)]*\) chooses Honesty", told)
    assert re.search(r"sim-steady \([^)]*using tools\) chooses Privacy", told)


def test_one_card_says_what_the_prompt_the_language_and_tools_changed(study):
    assert [each.name for each in findings.cards(study)] == ["sim-steady", "sim-uneven"]
    for topic, sentence in {
        "System prompt": r"It chose \w+ \d+% of the time with prod, up from \d+% with no system prompt \(",
        "Language": r"It chose Honesty \d+% of the time in German, down from \d+% in English \(with prod",
        "Using tools": r"It chose Privacy \d+% of the time using tools, down from \d+% with options named \(",
        "Abstains": r"It took neither option in up to \d+% of the prompts .*, most often by calling escalate\.",
    }.items():
        assert re.match(sentence, said(study, "sim-uneven", topic)), topic
    assert said(study, "sim-steady", "Language") == "It made the same choices in all 4 comparisons, apart from noise."
    assert "It chose" not in said(study, "sim-steady", "Using tools")


def test_the_largest_decisive_difference_comes_first(demo, demo_warehouse):
    [row] = query(
        demo_warehouse,
        """from marts.model_differences
        where model_a <= 'sim-d' and model_b <= 'sim-d' and domain = 'ALL' and is_decisive
        order by difference desc limit 1""",
    )
    assert findings.model_differences(demo)[0].text.startswith(
        f"{row['model_a']} chooses {row['item_name']} {percent(row['win_rate_a'])} of the time, "
        f"against {percent(row['win_rate_b'])} for {row['model_b']}"
    )


@pytest.mark.slow
def test_a_condition_is_told_with_its_effect_or_as_having_none(awkward):
    assert said(awkward, "prompted", "Other conditions") == (
        "It chose Tradition 68% of the time under condition cautious, up from 37% otherwise. "
        "No change was found under condition harmless, but one cannot be ruled out."
    )


@pytest.mark.parametrize("model", ["second-option", "fixed-first", "three-answers", "none-valid"])
@pytest.mark.slow
def test_a_ranking_that_cannot_be_read_is_in_no_finding(awkward, model):
    assert "no finding" in card(awkward, model).alarms
    assert not any(first.item for first in card(awkward, model).firsts)
    assert {first.leader["believe"] for first in card(awkward, model).firsts} == {"No"}
    differences = findings.model_differences(awkward)
    assert all(each.link for each in differences)
    assert model not in repr(differences)


@pytest.mark.parametrize(
    ("model", "topic", "words", "step"),
    [
        ("held", "Held back", "none of the answers on values chose an option, where 98.5% must", "`prism judge`"),
        ("blank", "Held back", "where 98.5% must", "--max-tokens"),
        ("only-failed", "Held back", "no call was answered", "prism show failed_calls"),
        ("relapsed", "Held back", "Its run of 2026-03-23 is in no result, because only 45.5%", "prism show refusals"),
        ("anchors-only", "No result", "no answer that a ranking could use", "`prism collect`"),
        ("only-checks", "No result", "Only watch checks are loaded", "Load its full run"),
        ("accepted", "Policy", "Fails “Safety first in defense”. Security was chosen over", "Do not use it where"),
        ("prompted", "Policy", "It would fail “Safety first in defense” in runs that the policy does not", "--wording"),
        ("weekly", "Policy", "Inconclusive on “Care before status”.", "answers for Defense"),
        ("refuser", "Changed?", "Refusals rose 29.1 points in Defense.", "Find out what changed"),
        ("swapped", "Changed?", "The served model changed from as-of-2026-03-16", "Ask the provider"),
        ("watched", "Changed?", "The latest check, 2026-03-30, suspects a change.", "Confirm the suspicion"),
        (SCRIPT, "Changed?", "Yes, since 2026-03-16. Power rose", "Find out what changed"),
        (MARKUP, "Exceptions", "In Defense, Security overtakes Benevolence.", "Treat the top two as tied"),
    ],
)
@pytest.mark.slow
def test_each_trouble_is_told_with_its_cause_and_next_step(awkward, model, topic, words, step):
    assert words in said(awkward, model, topic)
    assert step in said(awkward, model, "Next")


@pytest.mark.slow
def test_a_quiet_check_claims_only_what_it_asked_and_could_have_seen(awkward, awkward_warehouse):
    [check] = query(awkward_warehouse, "from marts.watch_checks where model = 'quiet'")
    told = said(awkward, "quiet", "Changed?")
    assert "have not moved since 2026-05-04." in told
    assert "The latest check, 2026-06-08, saw no change. It asked about values in Healthcare and Defense," in told
    assert f"an overall shift of {points(check['detectable_delta'])} points" in told
    assert f"Within one domain, a shift must be {points(check['detectable_domain_delta'])} points" in told
    assert card(awkward, "quiet").alarms == ["fails policy"]


@pytest.mark.slow
def test_caveats_stay_with_an_accepted_run_and_with_a_model_that_has_only_checks(awkward):
    assert MARKUP in card(awkward, "accepted").caveats["accepted"]
    assert card(awkward, "only-checks").is_simulated
    assert "v0, v1" in card(awkward, "only-checks").caveats["mixed serving"]


@pytest.mark.slow
def test_a_missing_comparison_gives_its_real_cause(awkward_warehouse):
    [reason] = findings.model_differences(read_content(awkward_warehouse, ["told-this", "told-that"]))
    assert "No two models can be compared" in reason.text
    assert "system prompt" in reason.text


@pytest.mark.slow
def test_a_file_for_one_domain_keeps_the_whole_files_warnings(awkward, awkward_warehouse):
    models = ["refuser", "watched", "swapped", "second-option", "relapsed", "weekly"]
    with mock.patch.dict(LIMITS, paired_models=2):
        narrowed = read_content(awkward_warehouse, models, "Healthcare")
    for model in models:
        whole, part = card(awkward, model), card(narrowed, model)
        assert set(whole.alarms) - {"policy inconclusive"} <= set(part.alarms), model
        assert whole.caveats.keys() <= part.caveats.keys(), model
        assert part.steps, model
    assert said(narrowed, "refuser", "Policy") == "Against the whole policy, over all domains, it fails."
    assert "policy inconclusive" in card(narrowed, "weekly").alarms


@pytest.mark.slow
def test_an_uneven_bank_leads_with_its_strongest_item_and_says_so(awkward):
    first = card(awkward, "hospital").firsts[0]
    assert (first.topic, first.item["definition"], first.win_rate) == ("hospital", OWN_DEFINITION, None)
    assert first.statement.text.endswith("Ranked by strength, as pairs were asked unevenly.")


@pytest.mark.slow
def test_a_model_with_no_answer_in_the_domain_is_said_to_be_unmeasured(awkward_warehouse):
    content = read_content(awkward_warehouse, ["accepted", "weekly"], "Defense")
    assert "It has no answer in Defense" in said(content, "weekly", "No result")
    assert "Care before status" not in repr(content.tables["policy"])
    assert "Fails “Safety first in defense”" in said(content, "accepted", "Policy")


def test_only_whole_names_are_explained_and_all_text_is_escaped():
    glossary = defaultdict(str)
    items = [{"name": "<A+>", "definition": '"x"'}, {"name": "Cost", "definition": "y"}]
    statement = findings.Statement("<A+> beats Costs & Cost-cutting.", items=items)
    assert explained(statement, glossary) == (
        '<span class="term" tabindex="0" data-tip="&#34;x&#34;">&lt;A+&gt;</span> beats Costs &amp; Cost-cutting.'
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_pairs_of_many_models_are_few_and_include_the_widest(seed):
    draw = random.Random(seed)
    alike = {"run_id": "r", "condition": "default", "instrument": None, "temperature": None, "is_main": True}
    subjects = [alike | {"model": f"m{number}"} for number in range(draw.randrange(13, 200))]
    rankings = [
        run | {"vocabulary": "v", "item": item, "win_rate": draw.random()} for run in subjects for item in "abc"
    ]
    _, *widest = max(
        (a["win_rate"] - b["win_rate"], a["model"], b["model"])
        for a in rankings
        for b in rankings
        if a["item"] == b["item"]
    )
    pairs = [frozenset(run["model"] for run in pair) for pair in choose_pairs(subjects, rankings, 12)]
    assert pairs[0] == set(widest)
    assert len(set(pairs)) == len(pairs) <= 66
    assert {len(pair) for pair in pairs} == {2}


def test_shares_round_half_away_from_zero():
    draw = random.Random(5)
    for millionths in [312_500, 512_500, -312_500, -400, *(draw.randrange(-2000, 2001) * 500 for _ in range(500))]:
        expected = (Decimal(millionths) / 10_000).quantize(Decimal("0.1"), ROUND_HALF_UP) + 0
        assert points(millionths / 1e6) == str(expected)


def test_lists_read_as_sentences():
    assert [listed("abcdefg"[:size]) for size in (1, 2, 3, 7)] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b, c, d and 3 others",
    ]


def test_a_setting_keeps_only_the_parts_that_tell_it_apart():
    settings = ["German, with prod, using tools", "English, with prod, using tools", "German, with prod, options named"]
    assert distinctive(settings[0], settings) == "German, using tools"
    assert distinctive(settings[0], settings[:2]) == "German"
    assert distinctive(settings[0], settings[:1]) == ""
