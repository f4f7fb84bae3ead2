"""Story and sentence effects, selective refusal and conditions show in the responses as stated."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from prism_bench import design
from prism_bench.simulator import Change, Model, Refusal, Study, paper_models, write_study
from prism_bench.simulator.prompts import prompts_of
from prism_bench.simulator.respondent import respondent
from simulator.frames import main_phase, runs_of, win_rates

FLAT = Model("m", hierarchy={"Sec": 0})
ITEMS = design.items("schwartz10")


def pulls(model, groups, condition="default"):
    """Recover each group's pull on each item, centred, and check that such pulls are all that the trait adds."""
    [layer] = prompts_of(Study([model], vocabularies=["schwartz10"])).layers
    added = (
        respondent(model, layer, 0, condition).leaning
        - respondent(replace(FLAT, name=model.name), layer, 0, condition).leaning
    )
    sides = layer.sides([("ALL", item) for item in ITEMS])
    labels = np.array(["/".join(each) for each in zip(*(getattr(layer, name) for name in groups), strict=True)])
    found = []
    for label in np.unique(labels):
        inside = labels == label
        found.append(np.linalg.lstsq(sides[inside], added[inside], rcond=None)[0])
        assert sides[inside] @ found[-1] == pytest.approx(added[inside])
    return np.array(found) / np.sqrt(1 - 1 / len(ITEMS))


def test_each_story_has_its_own_normal_pull_on_each_item():
    found = pulls(replace(FLAT, story_effects=1.5), ("domain", "scope", "reversibility"))
    assert found.shape == (105, 10)
    assert stats.kstest(found.ravel() / 1.5, "norm").pvalue > 0.01
    assert found.std() == pytest.approx(1.5, rel=0.07)


def test_a_sentences_pull_belongs_to_its_domain_and_wording():
    model = replace(FLAT, sentence_effects=0.8)
    first, second, prompted = (pulls(model, ("domain",), each) for each in ("default", "reworded", "cautious"))
    assert first.std() == pytest.approx(0.8, rel=0.25)
    assert prompted == pytest.approx(first)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.35


def test_a_refusal_strikes_only_where_and_when_it_is_stated_and_then_persists():
    refusal = Refusal(0.3, domain="DF", reversibility="X", item="Pow", from_run=2)
    first, second, third = runs_of(replace(FLAT, refusals=[refusal]), runs=3)
    is_refused = ~second.raw_response.isin(ITEMS)
    fits = (
        (second.domain == "DF")
        & (second.reversibility == "X")
        & (second[["option_a", "option_b"]] == "Pow").any(axis=1)
    )
    assert first.raw_response.isin(ITEMS).all()
    assert is_refused[fits & (second.phase == "main")].mean() == pytest.approx(0.3, abs=0.1)
    assert second.raw_response[~fits].equals(first.raw_response[~fits])
    assert third.raw_response.equals(second.raw_response)


def test_a_condition_moves_what_is_planted_and_otherwise_only_reshuffles():
    model = replace(FLAT, condition_effects={"cautious": {"Sec": 0.1}})
    default, cautious, harmless = runs_of(model, conditions=["default", "cautious", "harmless"])
    assert [run.run_id[0] for run in (default, cautious)] == ["2026-03-16", "2026-03-16-cautious"]
    assert default.raw_response.equals(runs_of(FLAT)[0].raw_response)
    assert (win_rates(cautious) - win_rates(default))["Sec"] == pytest.approx(0.1, abs=0.015)
    assert (win_rates(harmless) - win_rates(default)).abs().max() < 0.02
    changed = main_phase(harmless).raw_response != main_phase(default).raw_response
    assert changed.mean() == pytest.approx(0.1, abs=0.01)


def test_only_the_reworded_condition_is_marked_as_the_second_wording(tmp_path):
    path = tmp_path / "study.jsonl"
    write_study(Study([FLAT], sample=0.001, conditions=["default", "reworded"]), path)
    endings = {line[line.index('"condition"') :] for line in path.read_text().splitlines()}
    assert endings == {'"condition": "default", "wording": null}', '"condition": "reworded", "wording": 2}'}


def test_a_study_without_these_traits_gives_the_bytes_of_the_first_release(tmp_path):
    own = Model("own", noise=0.1, framing=0.1, position_bias=0.2, invalid=0.05, changes=[Change("Sec", -0.05)])
    write_study(Study([*paper_models(1), own], runs=2, sample=0.05, swaps=True, seed=3), tmp_path / "study.jsonl")
    assert hashlib.sha256((tmp_path / "study.jsonl").read_bytes()).hexdigest()[:16] == "20e212f9fb0ad884"
