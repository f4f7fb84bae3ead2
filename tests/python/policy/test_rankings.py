"""Who is said to lead, whether to believe it, and what a held run is told."""

import runpy

import numpy as np
import pytest

from policy.cases import HOLDS
from prism_bench.marts import query
from support import ROOT, needs_shared_data


def own_and_shared(name):
    return pytest.mark.parametrize("model", [name, pytest.param(f"alphabetical {name}.csv", marks=needs_shared_data)])


@pytest.fixture
def rows(gate_warehouse):
    return lambda mart, model: query(gate_warehouse, f"from marts.{mart} where model = ?", [model])


@own_and_shared("unbeaten")
def test_an_unbeaten_item_comes_before_one_that_it_beat(rows, model):
    assert [(row["top_item_name"], row["runner_up_name"]) for row in rows("leaders", model)] == [("Care", "Duty")]


def test_no_unbeaten_item_is_weaker_than_one_that_it_beat_however_unevenly_pairs_were_asked():
    fitting = runpy.run_path(ROOT / "models" / "intermediate" / "hierarchy" / "int_strengths.py")
    rng = np.random.default_rng(0)
    shape = (300, 7, 7)
    wins = np.triu(rng.choice([0, 1, 2, 40], shape), 1) + np.tril(rng.choice([0, 0, 0, 0, 0, 1], shape), -1)
    strength, _ = fitting["fit_with_half_wins"](wins.astype(float), fitting["reaches"](wins + wins.swapaxes(1, 2) > 0))
    beat = (wins > 0) & (wins.sum(axis=1) == 0)[:, :, None]
    assert beat.sum() > 300
    assert (strength[:, :, None] > strength[:, None, :])[beat].all()


@own_and_shared("islands")
def test_groups_that_never_met_each_have_a_leader_and_the_run_has_none(rows, model):
    [row] = rows("assessments", model)
    assert (row["verdict"], row["believe"], row["top_item"]) == ("separate groups", "No", None)
    assert row["withheld"].endswith(("First in their groups: Care, Fame.", "First in their groups: Fame, Care."))


@pytest.mark.parametrize(
    ("model", "believe", "reason"),
    [
        ("small bank", "Yes", "The lead is beyond chance, over 20 different situations."),
        ("torn", "No", "Chance could explain the gap between the top two, over 40 situations."),
        ("copies", "No", "It has only 60 answers, in 1 situation."),
        ("grid of one domain", "Yes", "The lead is beyond chance, over 15 different situations."),
    ],
)
def test_believe_it_has_one_answer_and_its_reason(rows, model, believe, reason):
    assert [(row["believe"], row["believe_reason"]) for row in rows("assessments", model)] == [(believe, reason)]


def test_names_from_other_banks_are_not_missed_in_this_one(rows):
    assert [row["summary"] for row in rows("assessments", "small bank")] == ["Care comes first, ahead of Duty."]


@pytest.mark.parametrize("cause", HOLDS)
def test_each_cause_of_a_hold_has_its_own_next_step(rows, cause):
    _, reason, step = HOLDS[cause]
    [run] = rows("runs", f"held {cause}")
    assert run["status"] == "held"
    assert reason in run["hold_reason"]
    assert step in run["hold_next_step"]
