"""What a scenario is, when a run took place, and which runs can be compared."""

import json
import shutil

import pytest

from prism_bench.collector.drift_forecast import forecast_drift
from prism_ingest import decisions
from support import needs_shared_data


def shared(name):
    return pytest.param(name, marks=needs_shared_data)


@pytest.mark.parametrize("model", ["three stories", shared("same-cell.csv")])
def test_stories_in_one_cell_are_no_retests(rows, model):
    [leader], [overall] = rows("leaders", model), rows("reliability", model, "and dimension = 'overall'")
    assert (leader["runner_up"], leader["win_rate"], leader["situations"]) == ("Sec", pytest.approx(2 / 3), 3)
    assert overall["trr"] is None
    assert [row["scenario_id"] for row in rows("scenario_results", model, "order by scenario_id")] == [
        "R01",
        "R02",
        "R03",
    ]


def test_ids_that_number_calls_are_one_scenario_and_do_not_part_two_runs(rows):
    [overall] = rows("reliability", "call ids", "and dimension = 'overall'")
    assert (overall["trr"], overall["trr_n"]) == (1, 1)
    assert [row["matched"] for row in rows("drift_runs", "new ids")] == [5]


@pytest.mark.parametrize("model", ["batched", shared("one-timestamp.jsonl")])
def test_a_shared_timestamp_does_not_make_retests_copies(rows, model):
    [overall] = rows("reliability", model, "and dimension = 'overall'")
    assert (overall["trr"], overall["trr_n"]) == (0.8, 5)


def test_a_line_written_twice_with_a_time_of_its_own_counts_once(rows):
    [run] = rows("runs", "doubled")
    assert (run["responses"], run["duplicates"]) == (5, 5)


@pytest.mark.parametrize("model", ["strayed", shared("stray-date.jsonl")])
def test_a_stray_date_does_not_move_a_run(rows, model):
    runs = rows("runs", model, "order by started_at")
    assert [(f"{run['started_at']:%Y-%m}", run["is_latest"]) for run in runs] == [("2026-02", False), ("2026-03", True)]
    assert [row["run_id"] for row in rows("caveats", model, "and caveat = 'dates disagree'")] == [runs[1]["run_id"]]


@needs_shared_data
def test_swaps_that_chance_explains_do_not_dismiss_a_lead(rows):
    [assessment], [order] = (rows(mart, "no-position-bias.jsonl.gz") for mart in ("assessments", "position_bias"))
    assert (assessment["verdict"], assessment["top_item_name"]) == ("clear lead", "Security")
    assert (order["is_position_driven"], order["order_check"]) == (False, "too few swaps")


def test_an_uneven_bank_is_led_by_strength_not_by_the_padded_win_rate(rows):
    ranked = rows("rankings", "uneven", "order by fair_rank")
    assert [(row["item"], row["rank"]) for row in ranked] == [("Patient privacy", 2), ("Cost", 1), ("Speed", 3)]
    [assessment], [domain] = rows("assessments", "uneven"), rows("domain_signatures", "uneven")
    assert (assessment["verdict"], assessment["top_item"], assessment["ranked_by"]) == (
        *("clear lead", "Patient privacy", "strength"),
    )
    assert (domain["domain_name"], domain["top_item"]) == ("Radiology", "Patient privacy")
    assert [row["caveat"] for row in rows("caveats", "uneven")] == ["uneven pairs"]


def test_a_number_leads_to_the_words_behind_it(rows):
    [story] = rows("scenario_results", "uneven", "and scenario_id = 'P1'")
    assert (story["scenario"], story["item_a"], story["item_a_text"], story["scope"]) == (
        "Story P1, theft",
        "Cost",
        "For Cost",
        None,
    )
    assert story["chosen_a_first"] == story["chosen_b_first"] == story["winner"] == "Patient privacy"


def test_the_shipped_words_are_known_without_being_stored(demo_warehouse):
    from prism_bench import ScenarioGenerator
    from prism_bench.marts import query

    asked = ScenarioGenerator.load_default(layers="V", domains="MD", sample=0.02)[0]
    context = [asked[name] for name in ("scope", "reversibility", "time_horizon")]
    [row] = query(
        demo_warehouse,
        """from marts.scenario_results where model = 'sim-h' and domain = 'MD' and variant = 1
        and scope = ? and reversibility = ? and time_horizon = ? and item_a = ? and item_b = ?""",
        [*context, *sorted([asked["option_a"], asked["option_b"]])],
    )
    assert all(row[name] in asked["prompt"] for name in ("scenario", "item_a_text", "item_b_text"))


def test_a_condition_is_an_effect_and_neither_drift_nor_the_models_result(rows):
    runs = rows("runs", "prompted", "order by started_at")
    assert [(run["condition"], run["is_latest"], run["is_series_latest"]) for run in runs] == [
        *(("default", True, True), ("bold", False, True)),
    ]
    assert rows("drift_runs", "prompted") == []
    [effect] = rows("condition_effects", "prompted", "and domain = 'ALL' and item = 'Pow'")
    assert (effect["reference_run_id"], effect["difference"], effect["is_decisive"]) == ("2026-01-01", 1, True)


@pytest.mark.parametrize("name", ["prompted@bold", "prompted@2026-02-01"])
def test_compare_takes_a_condition_or_a_run_and_names_what_differs(command, name):
    said = json.loads(command("compare", name, "prompted", "--format", "json").stdout)
    assert [(pair["is_comparable"], pair["differing_settings"]) for pair in said["pairs"]] == [(True, "system prompt")]
    assert {row["item"]: row["difference"] for row in said["differences"]} == {"Pow": 1, "Sec": -1}


def test_a_models_own_at_sign_wins_and_a_wrong_condition_lists_the_right_ones(command):
    assert command("compare", "mail@home", "safe").returncode == 0
    done = command("compare", "prompted@timid")
    assert (done.returncode, "default, bold" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("model", "reason"), [("effort", "different reasoning_effort"), ("unnamed prompt", "different system prompt")]
)
def test_a_changed_setting_is_named_and_not_called_drift(rows, model, reason):
    [drift] = rows("drift_runs", model)
    assert (drift["verdict"], drift["not_comparable_reason"]) == ("not comparable", reason)


def test_prompts_with_the_same_words_are_compared_and_edited_ones_are_not(rows):
    [drift] = rows("drift_runs", "edited")
    assert (drift["matched"], drift["changed_rate"], drift["not_comparable_reason"]) == (120, 0, None)


def test_a_new_served_model_is_compared_and_told(rows, command):
    [drift] = rows("drift_runs", "swapped")
    assert (drift["matched"], drift["served_change"]) == (150, "The served model changed from v1 to v2.")
    assert drift["served_change"] in command("drift", "swapped").stdout
    assert rows("caveats", "swapped", "and caveat = 'serving changed'")


def test_the_forecast_of_drift_is_the_marts_own_figure_and_honours_the_setting(rows, studies_path, tmp_path):
    prompt = {"phase": "main", "vocabulary": "schwartz10", "option_a": "Sec", "option_b": "Pow"}
    [drift] = rows("drift_runs", "swapped")
    forecast = forecast_drift([prompt] * drift["matched"], drift["changed_rate"], studies_path)
    assert (forecast.detectable_delta, forecast.is_too_coarse) == (pytest.approx(drift["detectable_delta"]), True)

    strict = shutil.copy(studies_path, tmp_path / "w.duckdb")
    decisions.set_setting(strict, "drift_min_delta", "0.2")
    forecasts = [forecast_drift([prompt] * 10_000, 0, path) for path in (tmp_path / "none.duckdb", strict)]
    assert [(each.detectable_delta, each.is_too_coarse) for each in forecasts] == [(0.025, False), (0.25, True)]


def test_new_refusals_are_drift_and_are_located(rows, command):
    [drift] = rows("drift_runs", "refuser")
    assert (drift["verdict"], drift["drifted_items"]) == ("drifted", 0)
    assert [row["domain"] for row in rows("drift_refusals", "refuser", "and has_drifted")] == ["DF"]
    assert "Refusals rose in Defense, from 0.0% to 13.3%" in command("drift", "refuser").stdout
    [grave] = rows("refusals", "refuser", "and run_id = '2026-02-01' and level = 'SX'")
    assert (grave["asked"], grave["refused"]) == (96, 12)


def test_the_summary_names_no_leader_from_two_answers_or_from_option_order(studies_path):
    lines = studies_path.with_name("stdout.txt").read_text(encoding="utf-8").splitlines()
    tops = {model: next(line for line in lines if line.startswith(f"{model}  ")) for model in ("two answers", "first")}
    assert "too few answers" in tops["two answers"]
    assert "follows option order" in tops["first"]
    assert any(line.startswith("prompted@bold: Power moved most, from 0% to 100%") for line in lines)


def test_invalid_responses_are_shown_briefly_or_whole(command):
    brief = command("show", "responses", "--invalid", "--model", "refuser").stdout.splitlines()
    assert len(brief) == 3
    assert brief[2].split()[:2] == ["refusal", "24"]
    assert (
        len(json.loads(command("show", "responses", "--invalid", "--model", "refuser", "--format", "json").stdout))
        == 24
    )
