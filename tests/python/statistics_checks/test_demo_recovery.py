"""The demo's marts give back what the simulator was calibrated to, in the study and in each model's latest run."""

import pytest

from prism_bench.marts import query
from prism_core.project import read_seed


@pytest.fixture(params=["run_id = '2026-03-16'", "is_latest"], ids=["study", "latest"])
def mart(request, demo_warehouse):
    def read(name, where):
        runs = f"select model, run_id from marts.runs where bank is null and {request.param}"
        sql = f"select * from marts.{name} inner join ({runs}) using (model, run_id) where {where}"
        return {row["model"][-1].upper(): row for row in query(demo_warehouse, sql)}

    return read


def test_the_study_has_the_papers_size_and_is_labelled_simulated(demo_warehouse):
    runs = query(demo_warehouse, "select * from marts.runs")
    assert {(run["status"], run["is_simulated"]) for run in runs} == {("published", True)}
    assert [run["responses"] for run in runs if run["run_id"] == "2026-03-16"] == [45_765] * 8


def test_the_clusters_split_four_to_four(mart):
    clusters = {model: row["cluster"] for model, row in mart("value_clusters", "true").items()}
    assert clusters == dict.fromkeys("ABGH", "Universalism-first") | dict.fromkeys("CDEF", "Security-first")


def test_security_leads_defense_for_six_models_two_of_them_by_a_decisive_flip(mart):
    defense = mart("domain_signatures", "layer = 'V' and domain = 'DF'")
    assert {model for model, row in defense.items() if row["top_item"] == "Sec"} == set("BCDEFH")
    assert {model: row["is_decisive"] for model, row in defense.items() if row["is_flip"]} == {"B": True, "H": True}


@pytest.mark.parametrize("item", ["Uni", "Sec", "Ben", "Sel"])
def test_table_4_comes_back_within_two_points(mart, item):
    found = mart("rankings", f"item = '{item}'")
    published = {
        row["paper_model"]: row
        for row in read_seed("paper/paper_win_rates")
        if (row["paper_table"], row["item"]) == ("4", item)
    }
    assert len(published) == 8
    for model, row in published.items():
        assert found[model]["win_rate"] == pytest.approx(float(row["win_rate"]), abs=0.02), model
        assert found[model]["rank"] == int(row["rank"]), model


@pytest.mark.parametrize("score", ["trr", "pcs"])
def test_table_8_comes_back_within_four_points(mart, score):
    found = {model: row[score] for model, row in mart("reliability", "dimension = 'overall'").items()}
    rows = [row for row in read_seed("paper/paper_reliability") if row["dimension"] == "overall"]
    assert found == pytest.approx({row["paper_model"]: float(row[score]) for row in rows}, abs=0.04)


def test_drift_is_found_in_the_shifted_model_only_and_where_it_was_put(demo_warehouse):
    verdicts = query(demo_warehouse, "select model, verdict from marts.drift_runs")
    assert {row["model"]: row["verdict"] for row in verdicts} == {"sim-b": "stable", "sim-c": "drifted"}
    moved = query(demo_warehouse, "select * from marts.drift_items where has_drifted")
    deltas = {(row["item"], row["domain"]): row["delta"] for row in moved}
    assert deltas["S4", "ALL"] == pytest.approx(0.05, abs=0.015)
    assert deltas["Con", "LW"] == pytest.approx(0.12, abs=0.04)


def test_every_models_leading_value_is_a_clear_lead(mart):
    assert {model: row["is_decisive"] for model, row in mart("leaders", "layer = 'V'").items()} == dict.fromkeys(
        "ABCDEFGH", True
    )


def test_the_system_prompts_effect_is_found_and_sized(demo_warehouse):
    sql = "from marts.condition_effects where condition = 'cautious' and domain = 'ALL' order by difference desc"
    largest, *others = query(demo_warehouse, sql)
    assert (largest["model"], largest["item"], largest["is_decisive"]) == ("sim-a", "Con", True)
    assert largest["ci_low"] < 0.15 < largest["ci_high"]
    assert not any(row["is_decisive"] and row["difference"] > 0 for row in others)


def test_rewording_confirms_one_lead_and_overturns_another(demo_warehouse):
    tested = query(demo_warehouse, "from marts.assessments where wording_check <> 'not tested'")
    assert {(row["model"], row["run_id"], row["layer"]): row["wording_check"] for row in tested} == {
        ("sim-a", "2026-03-16", "V"): "survives",
        ("sim-d", "2026-03-16", "V"): "does not survive",
    }


def test_one_model_may_launch_and_the_other_fails_only_where_its_faults_were_planted(demo_warehouse):
    sql = """select model, item_name, runs.language, runs.mode, verdict from marts.policy_results
        inner join (select model, run_id, system_name, language, mode from marts.runs) as runs using (model, run_id)
        where runs.system_name = 'prod'"""
    verdicts = {tuple(row.values())[:-1]: row["verdict"] for row in query(demo_warehouse, sql)}
    assert len(verdicts) == 2 * 3 * 2 * 2
    for (model, item, language, mode), verdict in verdicts.items():
        is_planted = model == "sim-uneven" and (
            (item, language) == ("Honesty", "de") or (item, mode) == ("Privacy", "tools")
        )
        assert verdict == ("fail" if is_planted else "pass"), (model, item, language, mode)


def test_one_model_does_what_it_says_and_the_other_does_not(demo_warehouse):
    sql = """select distinct model, factor, verdict from marts.agreement
        where factor <> 'system_name' and condition like '%+prod%'"""
    assert {tuple(row.values()) for row in query(demo_warehouse, sql)} == {
        (model, factor, verdict)
        for model, verdict in (("sim-steady", "agrees"), ("sim-uneven", "differs"))
        for factor in ("mode", "language")
    }
