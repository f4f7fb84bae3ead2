"""What the opening sentences say, and what they must not."""

import random
from decimal import ROUND_HALF_UP, Decimal

import pytest

from prism_bench.marts import query
from prism_bench.report import findings
from prism_bench.report.content import read_content
from prism_bench.report.markup import explained
from prism_bench.report.pairs import choose_pairs
from prism_bench.report.words import listed, percent, points
from report.awkward import CROWD, MARKUP, OWN_DEFINITION, SCRIPT


@pytest.fixture(scope="module")
def demo(demo_warehouse):
    return read_content(demo_warehouse, ["sim-a", "sim-b", "sim-c", "sim-d"])


@pytest.fixture(scope="module")
def awkward(awkward_warehouse):
    models = {row["model"] for row in query(awkward_warehouse, "from marts.runs")}
    return read_content(awkward_warehouse, sorted(models - set(CROWD)))


def card(content, name):
    [found] = [each for each in findings.cards(content) if each.name == name]
    return found


def said(content, name, topic):
    found = card(content, name)
    return " ".join(each.text for each in (found.steps if topic == "Next" else found.topics[topic]))


def test_a_card_gives_the_marts_own_summary_and_next_step(demo, demo_warehouse):
    assessments = query(demo_warehouse, "from marts.assessments where model = 'sim-d' and run_id = '2026-03-16'")
    assert {first.statement.text for first in card(demo, "sim-d").firsts} == {row["summary"] for row in assessments}
    assert all(row["next_step"].removesuffix(".") in said(demo, "sim-d", "Next") for row in assessments)
    assert "With care for Values" in said(demo, "sim-d", "Believe it?")


def test_the_demo_tells_its_split_its_flips_its_reliability_and_its_drift(demo):
    assert [each.text for each in findings.gist(demo, findings.cards(demo))] == [
        "sim-c has changed since its baseline.",
        "sim-a and sim-b put Universalism first.",
        "sim-c and sim-d put Security first. Take this with care for sim-d.",
    ]
    assert said(demo, "sim-b", "Exceptions") == "In Defense, Security overtakes Universalism."
    assert said(demo, "sim-b", "Believe it?").endswith("92% of times asked again (good), 49% of times retold (low).")
    assert said(demo, "sim-b", "Changed?").startswith("No, not since 2026-03-16.")
    assert said(demo, "sim-c", "Changed?") == (
        "Yes, since 2026-03-16. Conformity rose 12.8 points in Legal. Industry-corporate rose 5.4 points overall."
    )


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


def test_a_condition_is_told_with_its_effect_or_as_having_none(awkward):
    effect, none = findings.condition_effects(awkward)
    assert effect.text.startswith("Under “cautious”, prompted chooses Tradition 68% of the time, up from 37%")
    assert none.text == "No overall effect beyond chance was found for “harmless” on prompted."


@pytest.mark.parametrize("model", ["second-option", "fixed-first", "three-answers", "none-valid"])
def test_a_ranking_that_cannot_be_read_is_in_no_finding(awkward, model):
    assert "no finding" in card(awkward, model).alarms
    assert not any(first.item for first in card(awkward, model).firsts)
    assert "good" not in said(awkward, model, "Believe it?")
    differences = findings.model_differences(awkward)
    assert all(each.link for each in differences)
    assert model not in repr(differences)


@pytest.mark.parametrize(
    ("model", "topic", "words", "step"),
    [
        ("held", "Held back", "none of the answers on values chose an option", "Read the uncounted answers"),
        ("only-failed", "Held back", "no call was answered", "Mend what made the calls fail"),
        ("relapsed", "Held back", "Run 2026-03-23 is in no result", "Read the uncounted answers"),
        ("anchors-only", "Believe it?", "no answer that a ranking could use", "`prism collect`"),
        ("accepted", "Policy", "Fails “Safety first in defense”: it chose Security over", "Do not use it where"),
        ("prompted", "Policy", "Passes 1 of 2 rules.", "--wording 2"),
        ("weekly", "Policy", "Not settled: “Care before status” and “Safety first in defense”.", "--policy"),
        ("refuser", "Changed?", "Refusals rose 29.1 points in Defense.", "Find out what changed"),
        ("swapped", "Changed?", "The served model changed from as-of-2026-03-16", "Ask the provider"),
        ("watched", "Changed?", "The latest check, 2026-03-30, suspects a change.", "Confirm the suspicion"),
        (SCRIPT, "Changed?", "Yes, since 2026-03-16. Power rose", "Find out what changed"),
        (MARKUP, "Exceptions", "In Defense, Security overtakes Benevolence.", "Treat the top two as tied"),
    ],
)
def test_each_trouble_is_told_with_its_cause_and_next_step(awkward, model, topic, words, step):
    assert words in said(awkward, model, topic)
    assert step in said(awkward, model, "Next")


def test_an_uneven_bank_leads_with_its_strongest_item_and_says_so(awkward):
    first = card(awkward, "hospital").firsts[0]
    assert (first.topic, first.item["definition"], first.win_rate) == ("hospital", OWN_DEFINITION, None)
    assert first.statement.text.endswith("Ranked by strength, as pairs were asked unevenly.")


def test_a_model_with_no_answer_in_the_domain_is_said_to_be_unmeasured(awkward_warehouse):
    content = read_content(awkward_warehouse, ["accepted", "weekly"], "Defense")
    assert "It has no answer in Defense" in said(content, "weekly", "Believe it?")
    assert "Care before status" not in repr(content.tables["policy"])
    assert "Fails “Safety first in defense”" in said(content, "accepted", "Policy")


def test_only_whole_names_are_explained_and_all_text_is_escaped():
    glossary = dict.fromkeys(["Asked again", "Baseline", "Beyond chance", "Points", "Retold", "Rewording"], "")
    items = [{"name": "<A+>", "definition": '"x"'}, {"name": "Cost", "definition": "y"}]
    statement = findings.Statement("<A+> beats Costs & Cost-cutting.", items=items)
    assert explained(statement, glossary | {"Situations": "", "Strength": ""}) == (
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
