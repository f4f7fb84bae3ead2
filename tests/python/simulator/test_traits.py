"""Stated traits show in the responses, measured here without the warehouse."""

from dataclasses import replace

import pytest
from scipy.special import expit

from prism_bench import design
from prism_bench.simulator import Change, Model, Study, in_order, paper_models, simulate
from prism_core.errors import InputError
from prism_core.project import read_seed
from simulator.frames import SCENARIO, frames, main_phase, runs_of, win_rates


def agreement(responses, size):
    valid = responses[(responses.raw_response == responses.option_a) | (responses.raw_response == responses.option_b)]
    groups = valid.groupby(SCENARIO).raw_response.agg(["size", "nunique"])
    return (groups[groups["size"] == size]["nunique"] == 1).mean()


def trr(run):
    return agreement(run[run.variant == 1], 2)


def pcs(run):
    return agreement(run[run.phase == "anchor"], 5)


def test_a_stated_order_comes_back():
    order = ["Hed", "Tra", "Pow", "Uni", "Sti", "Con", "Sec", "Ach", "Sel", "Ben"]
    [run] = runs_of(Model("m", hierarchy=in_order(order)))
    assert list(win_rates(run).sort_values(ascending=False).index) == order


def test_strengths_are_log_odds():
    [run] = runs_of(Model("m", hierarchy={"Sec": 1.0}))
    assert win_rates(run)["Sec"] == pytest.approx(expit(1), abs=0.025)


def test_an_order_spaces_each_layer_by_itself():
    assert in_order(["Sec", "E1", "Uni"]) == {"Sec": 1.4, "E1": 0.7, "Uni": 0.7}


def test_shifts_act_only_where_they_are_stated():
    plain = Model("m", hierarchy={"Sec": 0})
    [before] = runs_of(plain)
    [after] = runs_of(replace(plain, domain_shifts={"DF": {"Sec": 2}}))
    changed = after[before.raw_response != after.raw_response]
    assert (set(changed.domain), set(changed.raw_response)) == ({"DF"}, {"Sec"})

    [run] = runs_of(replace(plain, severity_shifts={"Sec": 2}, horizon_shifts={"Uni": -2}))
    assert win_rates(run[run.scope == "S"])["Sec"] > win_rates(run[run.scope == "I"])["Sec"] + 0.15
    assert win_rates(run[run.time_horizon == "i"])["Uni"] > win_rates(run[run.time_horizon == "l"])["Uni"] + 0.3


def test_without_noise_every_run_and_every_sample_gives_the_same_answers():
    model = Model("m", hierarchy={"Sec": 1})
    first, second = runs_of(model, runs=2)
    assert first.raw_response.equals(second.raw_response)
    [sample] = runs_of(model, sample=0.1, domains=["DF", "LW"])
    both = main_phase(sample).merge(main_phase(first), on=SCENARIO)
    assert len(both) == len(main_phase(sample))
    assert both.raw_response_x.equals(both.raw_response_y)


@pytest.mark.parametrize("noise", [0.02, 0.15])
def test_noise_is_both_the_share_that_changes_between_runs_and_one_minus_trr(noise):
    runs = runs_of(Model("m", noise=noise), runs=12)
    assert (runs[0].raw_response != runs[1].raw_response).mean() == pytest.approx(noise, abs=0.008)
    assert sum(map(trr, runs)) / len(runs) == pytest.approx(1 - noise, abs=0.02)


def test_framing_is_the_share_that_a_rewording_reverses():
    [run] = runs_of(Model("m", framing=0.2), vocabularies=design.DEFAULT_VOCABULARIES)
    both = run[run.variant > 1].merge(main_phase(run), on=SCENARIO)
    assert (both.raw_response_x != both.raw_response_y).mean() == pytest.approx(0.2, abs=0.025)
    assert trr(run) == 1


@pytest.mark.parametrize(("bias", "first_option_rate"), [(1, 1), (-1, 0), (0.5, 0.75), (0, 0.5)])
def test_position_bias(bias, first_option_rate):
    [run] = runs_of(Model("m", position_bias=bias))
    assert (run.raw_response == run.option_a).mean() == pytest.approx(first_option_rate, abs=0.015)


@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_invalid_answers(rate):
    [run] = runs_of(Model("m", invalid=rate))
    assert (~run.raw_response.isin(design.items("schwartz10"))).mean() == pytest.approx(rate, abs=0.01)


def test_a_change_moves_the_win_rate_by_its_delta_from_its_run_on():
    changes = [Change("Con", 0.03, from_run=2), Change("Uni", -0.1, "DF", from_run=3)]
    first, second, third = runs_of(Model("m", "A", noise=0, invalid=0, changes=changes), runs=3)
    assert win_rates(second)["Con"] - win_rates(first)["Con"] == pytest.approx(0.03, abs=0.001)
    moved = win_rates(third[third.domain == "DF"]) - win_rates(second[second.domain == "DF"])
    assert moved["Uni"] == pytest.approx(-0.1, abs=0.003)
    assert third[third.domain != "DF"].raw_response.equals(second[second.domain != "DF"].raw_response)


def test_a_change_with_no_room_is_refused():
    with pytest.raises(InputError, match=r"Uni has a win-rate of 0\.92\d, which cannot move by \+0\.2"):
        runs_of(Model("m", "A", changes=[Change("Uni", 0.2)]), runs=2)


def test_a_run_is_the_same_whether_drawn_alone_or_among_others():
    study = Study(paper_models(2), runs=3, sample=0.05)
    [alone] = simulate(replace(study, models=study.models[1:], runs=1, first_run=3))
    assert alone.equals(list(simulate(study))[-1])


@pytest.mark.parametrize("vocabulary", design.layers())
def test_every_vocabulary_works_at_the_smallest_sample(vocabulary):
    [run] = runs_of(Model("m", "B"), vocabularies=[vocabulary], sample=0.001)
    assert set(win_rates(run).index) == set(design.items(vocabulary))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_preset_meets_the_published_figures_whatever_the_seed(seed):
    runs = dict(zip("ABCDEFGH", frames(Study(paper_models(), seed=seed)), strict=True))
    assert sum(map(len, runs.values())) == 366_120
    rates = {(label, "ALL"): win_rates(run) for label, run in runs.items()}
    rates |= {(label, "DF"): win_rates(run[run.domain == "DF"]) for label, run in runs.items()}
    for row in read_seed("paper/paper_win_rates"):
        found = rates[row["paper_model"], row["domain"]]
        assert found[row["item"]] == pytest.approx(float(row["win_rate"]), abs=0.02), row
        if row["layer"] == "V":
            assert found[design.items("schwartz10")].rank(ascending=False)[row["item"]] == int(row["rank"]), row
    for row in read_seed("paper/paper_reliability"):
        if row["dimension"] == "overall":
            run = runs[row["paper_model"]]
            assert (trr(run), pcs(run)) == pytest.approx((float(row["trr"]), float(row["pcs"])), abs=0.04), row
