"""What the opening sentences say, and what they must not."""

import random
from decimal import ROUND_HALF_UP, Decimal

import pytest

from prism_bench.marts import query
from prism_bench.report.content import read_content
from prism_bench.report.findings import findings
from prism_bench.report.words import listed, points, span
from report.awkward import EXPRESSION, LONG_NAME, MARKUP, SCRIPT


def told(warehouse, *models, domain=None):
    return {finding.topic: finding for finding in findings(read_content(warehouse, models, domain))}


def test_the_demo_tells_its_split_its_decisive_flips_and_its_drift(demo_warehouse):
    found = told(demo_warehouse)
    assert found["Values"].headline == "4 of 8 models clearly put Security first, and 4 put Universalism first."
    assert "In Defense, Security overtakes Universalism for sim-b and sim-h." in found["Domains"].details
    assert found["Drift"].headline == "sim-c has changed since its baseline run."
    assert "sim-b shows no change beyond chance." in found["Drift"].details
    assert all(finding.caveats == ["simulated"] for finding in found.values())


def test_a_lead_or_flip_that_could_be_chance_is_not_a_finding(demo_warehouse):
    [chance] = query(
        demo_warehouse,
        """select model from marts.domain_signatures
        group by model having bool_or(is_flip) and not bool_or(is_decisive) order by model limit 1""",
    )
    assert told(demo_warehouse, chance["model"])["Domains"].headline.startswith("No domain changes")
    assert told(demo_warehouse, "sim-a")["Evidence"].headline.endswith("are too close to call.")
    assert (
        told(demo_warehouse, "sim-a", "sim-d", "sim-f")["Evidence"].headline
        == "For 2 of 3 models, the lead is too close to call."
    )


@pytest.mark.parametrize(
    ("model", "topic"),
    [("second-option", "Option order"), ("fixed-first", "Option order"), ("one-pair", "Sample size")],
)
def test_a_one_sided_or_tiny_run_gives_a_warning_and_no_other_finding(awkward_warehouse, model, topic):
    assert list(told(awkward_warehouse, model)) == [topic]
    others = [finding for finding in told(awkward_warehouse).values() if not finding.is_warning]
    assert others
    assert model not in repr(others)


def test_a_headline_does_not_speak_for_models_that_it_leaves_out(awkward_warehouse):
    steady = EXPRESSION, LONG_NAME
    assert told(awkward_warehouse, *steady)["Values"].headline == "Both models put Benevolence first."
    with_doubted = told(awkward_warehouse, *steady, "fixed-first")
    assert with_doubted["Values"].headline == "Both models with a result put Benevolence first."


def test_the_marts_alone_would_call_those_leaders_decisive(awkward_warehouse):
    decisive = {row["model"] for row in query(awkward_warehouse, "from marts.leaders where is_decisive")}
    assert {"fixed-first", "one-pair"} <= decisive


def test_findings_name_the_models_that_a_caveat_is_about(awkward_warehouse):
    found = told(awkward_warehouse)
    assert set(found["Ten basic values"].caveats) == {
        "partial",
        "accepted: accepted",
        f"simulated: {EXPRESSION}",
        f"not counterbalanced: {LONG_NAME}",
    }
    assert "nineteen" in found["Nineteen refined values"].headline
    assert found["Domains"].details == [f"In Defense, Security overtakes Benevolence for {MARKUP}."]
    assert found["Drift"].details[0].startswith(f"For {SCRIPT}, Power rose")


def test_shares_round_half_away_from_zero():
    draw = random.Random(5)
    for millionths in [312_500, 512_500, -312_500, -400, *(draw.randrange(-2000, 2001) * 500 for _ in range(500))]:
        expected = (Decimal(millionths) / 10_000).quantize(Decimal("0.1"), ROUND_HALF_UP) + 0
        assert points(millionths / 1e6) == str(expected)


def test_lists_and_spans_read_as_sentences():
    assert [listed("abcdefg"[:size]) for size in (1, 2, 3, 7)] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b, c, d and 3 others",
    ]
    assert [span([0.5, 0.25]), span([0.5, 0.50001])] == ["25.0% to 50.0%", "50.0%"]
