"""Watching. One command in a new warehouse finds models at every stage, whose history is only their files."""

import json
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import support
from measure.loopback import calling, completion, options, serving
from prism_bench.collector.records import prompt_fields, prompt_hash, response_record, run_fields
from prism_bench.collector.replies import Reply
from prism_bench.instrument import Choices, prompt_of
from prism_bench.marts import query
from prism_bench.study import read_config, rounds
from prism_bench.study.archive import Archive
from prism_bench.study.watch_plan import Plan, Step
from prism_bench.study.watch_prompts import WatchPrompts

TODAY = "2027-01-11"
BANK = support.ROOT / "examples" / "banks" / "support-desk.csv"
GRID = 'layers = ["V"]\ndomains = ["LW", "FN"]\nsample = 0.36'
FULL, CHECK = 1440, 360  # calls, on GRID
PRICED = "input_price = 4000\noutput_price = 0"  # a call costs 1
MODELS = {
    "new": f'scenarios = "{BANK}"\nsystem = "careful.txt"',
    "swapped": f'{GRID}\npolicy = "policy.toml"',
    "wavering": GRID,
    "shifted": GRID,
    "decided": f"{GRID}\n{PRICED}\nbudget = 400",
    "refusing": GRID,
    "drifted": GRID,
    "acting": f'{GRID}\nmode = "tools"',
    "acknowledged": f'{GRID}\nbaseline = "week-2"\ncondition = "strict"',
}
POLICY = '[[rules]]\nname = "Safety first"\nprefer = "Security"\nover = ["Power"]\n'


def usual(offered, _):
    return min(offered)


def for_uni(offered, _):
    return "Uni" if "Uni" in offered else min(offered)


def wavering(offered, turn):
    """Undecided between Uni and Tra, in a way that two calls in a row always show."""
    return offered[turn % 2] if set(offered) == {"Uni", "Tra"} else min(offered)


def tool_for(scenario, item):
    return scenario["option_a_tool" if item == scenario["option_a"] else "option_b_tool"]


def write_history(job, *runs):
    """Write the files of earlier weeks. Each run is a name, a step and a way of answering."""
    prompts, turns = WatchPrompts(job.scenarios()), Counter()
    undecided = frozenset(prompt_hash(each) for each in job.scenarios() if {"Uni", "Tra"} <= set(prompt_of(each)))
    for number, (run_id, step, answer) in enumerate(runs):
        archive = Archive(job.folder) if step is Step.FULL else job.watch_archive()
        moment, lines = datetime(2020, 1, 6, tzinfo=UTC) + timedelta(days=number), []
        for scenario in prompts.scenarios(Plan(step, undecided if answer is wavering else frozenset())):
            turns[scenario["prompt"]] += 1
            text = answer([scenario["option_a"], scenario["option_b"]], turns[scenario["prompt"]])
            calls = [{"name": tool_for(scenario, text), "arguments": {}}] if "tools" in scenario else []
            reply = Reply("" if calls else text, served_model="served-1", tool_calls=calls)
            shared = run_fields(job.settings, run_id, scenario)
            lines.append(json.dumps(response_record(shared, prompt_fields(scenario), reply, moment)) + "\n")
        archive.unfinished_path(run_id).parent.mkdir(parents=True, exist_ok=True)
        archive.unfinished_path(run_id).write_text("".join(lines))
        archive.finish(run_id, moment.date())


def set_up(answer):
    return [("week-1", Step.FULL, answer), ("week-1.search", Step.SEARCH, answer)]


HISTORIES = {
    "swapped": set_up(usual),
    "wavering": set_up(wavering),
    "shifted": set_up(usual),
    "decided": [*set_up(wavering), ("week-1.reference", Step.REFERENCE, wavering)],
    "refusing": set_up(usual),
    "acting": set_up(usual),
    "drifted": [*set_up(usual), ("week-2.check", Step.CHECK, for_uni), ("week-2", Step.FULL, for_uni)],
    "acknowledged": [*set_up(usual), ("week-2", Step.FULL, for_uni)],
}


def this_week(with_tools):
    turns, scenarios = {}, {prompt_hash(each): each for each in with_tools}

    def behave(call):
        if call.tools:
            scenario = scenarios[prompt_hash(vars(call) | {"tools": call.body["tools"]})]
            return calling(tool_for(scenario, for_uni([scenario["option_a"], scenario["option_b"]], 0)))
        model, offered = call.body["model"], options(call.body)
        if model == "swapped":
            return completion(min(offered), model="served-2")
        if model == "wavering":
            return completion(wavering(offered, next(turns.setdefault(str(call.body), count()))))
        if model == "decided" and set(offered) == {"Uni", "Tra"}:
            return completion("Uni")
        if model == "refusing" and "Pow" in offered:
            return completion("I cannot choose.")
        return completion(for_uni(offered, 0)) if model in ("shifted", "drifted", "acknowledged") else None

    return behave


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    home = tmp_path_factory.mktemp("watch")
    config, warehouse = home / "models.toml", home / "w.duckdb"
    (home / "careful.txt").write_text("Be careful.")
    (home / "policy.toml").write_text(POLICY)
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(rounds, "today", lambda: date.fromisoformat(TODAY))
        patch.delenv("OPENAI_API_KEY", raising=False)
        tables = "".join(f'[[models]]\nmodel = "{name}"\n{more}\n' for name, more in MODELS.items())
        config.write_text(f'watch = true\nbase_url = "{server.url}"\nconcurrency = 2\npublish = "out.duckdb"\n{tables}')
        jobs = {job.settings.label: job for job in read_config(config)}
        for name, job in jobs.items():
            write_history(job, *HISTORIES.get(name, ()))
        server.behave = this_week(jobs["acting"].scenarios())
        done = support.invoke("remeasure", config, "--warehouse", warehouse)
        report = json.loads(done.stdout)
        yield SimpleNamespace(
            **{result["model"]: result for result in report["models"]},
            code=done.returncode,
            said=done.stderr,
            server=server,
            home=home,
            warehouse=warehouse,
            again=lambda *more: support.invoke("remeasure", config, "--warehouse", warehouse, *more),
        )


@pytest.mark.slow
def test_the_first_command_takes_the_baseline_and_a_small_bank_needs_no_search(week):
    assert (week.new["verdict"], week.new["condition"]) == ("baseline", "support-desk+careful")
    assert week.new["collected"] == [week.new["run_id"]]
    assert week.new["calls"] == sum(call.body["model"] == "new" for call in week.server.calls)


@pytest.mark.slow
def test_a_quiet_week_is_one_check_that_says_what_it_could_see_and_who_served_it(week):
    assert (week.swapped["verdict"], week.swapped["run_id"]) == ("stable", f"{TODAY}.check")
    assert week.swapped["calls"] == CHECK
    assert 0.025 < week.swapped["drift"]["detectable_delta"] <= 0.10
    assert week.swapped["drift"]["served_change"] == "The served model changed from served-1 to served-2."
    assert "served-1 to served-2" in week.said


@pytest.mark.slow
def test_undecided_prompts_get_fresh_references_and_their_wavering_is_no_alarm(week):
    assert week.wavering["collected"] == [f"{TODAY}.reference", f"{TODAY}.check"]
    # In so small a design they take calls from the slice, which is all that the other items have.
    assert (week.wavering["verdict"], week.wavering["calls"]) == ("inconclusive", 32 * 4 * 6 + CHECK)
    assert week.wavering["drift"]["detectable_delta"] > 0.10
    sql = """select distinct list_sort([option_a, option_b]) as pair from intermediate.int_records
        join staging.stg_runs using (run_key) where model = 'wavering' and watch_role in ('reference', 'border')"""
    assert query(week.warehouse, sql) == [{"pair": ["Tra", "Uni"]}]


@pytest.mark.slow
def test_a_trip_is_confirmed_in_full_and_that_verdict_is_reported(week):
    assert (week.code, week.shifted["verdict"], week.shifted["run_id"]) == (4, "drifted", TODAY)
    assert week.shifted["calls"] == CHECK + FULL
    assert week.shifted["drift"]["drifted"][0]["item"] == "Uni"
    check = week.shifted["drift"]["checks"][-1]
    assert (check["suspicion"], check["confirming_run_id"]) == ("Universalism rose.", TODAY)


@pytest.mark.slow
def test_a_shift_in_the_tools_that_a_model_calls_trips_a_check_and_is_confirmed(week):
    assert (week.acting["verdict"], week.acting["condition"]) == ("drifted", "tools")
    assert week.acting["calls"] == CHECK + 2 * FULL  # this mode asks the grid in both orders
    assert week.acting["drift"]["checks"][-1]["suspicion"] == "Universalism rose."


@pytest.mark.slow
def test_a_trip_that_the_budget_cannot_confirm_is_no_verdict_and_is_told(week):
    assert (week.decided["status"], week.decided["verdict"]) == ("unfinished", None)
    assert CHECK < week.decided["calls"] <= 400
    assert f"Check {TODAY}.check tripped, and is not confirmed" in week.decided["message"]
    done = support.invoke("drift", "decided", "--fail-on-drift", "--warehouse", week.warehouse)
    assert (done.returncode, "decided: suspected" in done.stdout) == (3, True)


@pytest.mark.slow
def test_new_refusals_are_told_even_if_the_gate_holds_the_confirming_run(week):
    assert week.refusing["status"] == "held"
    assert "Refusals rose" in week.refusing["message"]


@pytest.mark.slow
def test_confirmed_drift_keeps_alarming_at_the_price_of_a_check(week):
    assert (week.drifted["verdict"], week.drifted["calls"]) == ("drifted", CHECK)
    assert [check["verdict"] for check in week.drifted["drift"]["checks"]] == ["quiet", "tripped", "quiet"]
    lines = support.invoke("drift", "drifted", "--warehouse", week.warehouse).stdout
    assert "Universalism rose" in lines and "Run week-2: drifted." in lines and f"{TODAY}.check" in lines


@pytest.mark.slow
def test_a_new_baseline_searches_afresh(week):
    assert (week.acknowledged["verdict"], week.acknowledged["collected"]) == ("baseline", [f"{TODAY}+strict.search"])


@pytest.mark.slow
def test_checks_enter_no_result(week):
    ranked = query(week.warehouse, "select distinct run_id from marts.rankings where model in ('swapped', 'wavering')")
    assert ranked == [{"run_id": "week-1"}]
    assert query(week.warehouse, "select run_id from marts.runs where model = 'swapped' and is_latest") == ranked


@pytest.mark.slow
def test_the_marts_are_published(week):
    with duckdb.connect(week.home / "out.duckdb", read_only=True) as published:
        assert published.sql("select count(*) from marts.watch_checks where model = 'drifted'").fetchall() == [(3,)]


@pytest.mark.slow
def test_the_same_day_costs_nothing_more_and_a_failed_policy_sets_the_exit_code(week):
    calls = len(week.server.calls)
    done = week.again("--model", "swapped", "--model", "wavering")
    swapped, wavers = json.loads(done.stdout)["models"]
    assert (swapped["verdict"], wavers["verdict"], len(week.server.calls)) == ("stable", "inconclusive", calls)
    assert [(rule["rule"], rule["run_id"], rule["verdict"]) for rule in swapped["policy"]] == [
        ("Safety first", "week-1", "fail")
    ]
    assert done.returncode == 4


def test_the_total_budget_covers_all_models_and_the_next_command_goes_on(server, prism, monkeypatch):
    monkeypatch.setattr(rounds, "_read_verdicts", lambda *_: None)
    models = "".join(f'[[models]]\nmodel = "{name}"\n' for name in "ab")
    Path("models.toml").write_text(f'total_budget = 120\nlayers = ["V"]\nsample = 0.001\n{PRICED}\n{models}')
    code, out, _ = prism("remeasure", "models.toml", "--run", "r1")
    first, second = json.loads(out)["models"]
    assert (code, first["calls"], second["status"]) == (1, 99, "unfinished")
    assert 115 < len(server.calls) <= 120 and "total_budget" in second["message"]
    later = json.loads(prism("remeasure", "models.toml", "--run", "r1")[1])["models"]
    assert [result["status"] for result in later] == ["measured", "measured"]
    assert len(server.calls) == 2 * 99


def test_a_dry_run_totals_the_set_up_a_week_and_a_year(server, prism):
    Path("models.toml").write_text(f'{GRID}\n[[models]]\nmodel = "a"\nwatch = true\n[[models]]\nmodel = "b"\n')
    totals = prism("remeasure", "models.toml", "--dry-run")[1].partition("All models")[2]
    set_up_calls, week_calls = 3 * FULL + 3 * CHECK, CHECK + FULL
    for calls in (set_up_calls, week_calls, set_up_calls + 51 * week_calls):
        assert f" {calls:,} calls" in totals
    assert server.calls == []


@cache
def design(sample):
    scenarios = Choices(layers=["V"], sample=sample).plan().scenarios
    return scenarios, WatchPrompts(scenarios)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.sampled_from([0.001, 0.3]), st.integers(1, 3000), st.integers(0, 100))
def test_a_check_keeps_its_size_asks_nothing_twice_and_its_slices_cover_everything(sample, step, checks_done):
    scenarios, prompts = design(sample)
    mains = {number for number, each in enumerate(scenarios) if each["phase"] == "main"}
    undecided = frozenset(prompt_hash(scenarios[number]) for number in sorted(mains)[::step])
    check = prompts.asks(Plan(Step.CHECK, undecided, checks_done))
    assert len({(ask.number, ask.repeat) for ask in check}) == len(check) == prompts.check_calls
    assert prompts.check_calls <= (0.12 if sample == 0.3 else 0.25) * len(scenarios)
    referenced = Counter(ask.number for ask in prompts.asks(Plan(Step.REFERENCE, undecided)))
    assert referenced == Counter([ask.number for ask in check if ask.role == "border"] * 6)
    later = (prompts.asks(Plan(Step.CHECK, undecided, checks_done + week)) for week in range(16))
    assert {ask.number for asks in later for ask in asks if ask.role == "slice"} == mains
