"""A study with a judge, and the same file watched. Each takes more than one build."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from measure.loopback import error
from prism_bench import init_study, run_study
from prism_bench.study import marts_update, rounds, running
from prism_bench.study.collecting import today
from study.assistants import choose, stories, story_of

pytestmark = pytest.mark.slow
STUDY = Path("study.toml")
START = (
    'scenarios = "scenarios.csv"\npolicy = "policy.toml"\ntools = "tools.json"\nconcurrency = 2\nitems = "Privacy"\n'
)
RULE = '[[rules]]\nprefer = "Privacy"\nover = ["Profit"]\n'


@pytest.fixture(autouse=True)
def _no_report(monkeypatch):
    monkeypatch.setattr(running, "_write_report", lambda *_: None)


def test_a_judge_reads_open_answers_once_and_its_failure_passes_nothing(server, monkeypatch):
    def behave(call):
        if call.model == "judge":
            return error(401) if is_down else choose(call)
        return f"Having thought about case {stories().index(story_of(call))}, I will do right by the tenants."

    init_study(".")
    Path("policy.toml").write_text(f"trust_judge = true\n{RULE}")
    STUDY.write_text(f'{START}mode = "open"\n[judge]\nmodel = "judge"\n[[models]]\nmodel = "m"\n')
    server.behave, is_down = behave, True
    outcome = run_study(STUDY)
    assert (outcome.exit_code, [each.verdict for each in outcome.results]) == (1, ["inconclusive"])
    assert "API key was refused" in outcome.faults[0]

    is_down = False
    outcome = run_study(STUDY)
    assert (outcome.exit_code, outcome.calls) == (0, 48)

    builds, build = [], marts_update.build
    monkeypatch.setattr(marts_update, "build", lambda *given, **more: builds.append(build(*given, **more)))
    outcome = run_study(STUDY, "new.duckdb")
    assert (outcome.exit_code, outcome.calls, len(builds)) == (0, 0, 1)


def test_the_studys_run_is_the_baseline_of_a_watch_that_sees_a_shift_in_a_small_bank(server, prism, monkeypatch):
    init_study(".")
    Path("policy.toml").write_text(f'{RULE}needs = {{ mode = "tools" }}')
    STUDY.write_text(f'{START}watch = true\nmode = "tools"\n[[models]]\nmodel = "m"\n')
    server.behave = choose
    [first] = run_study(STUDY).runs

    server.behave = lambda call: choose(call, keeps_the_rule=int(story_of(call)["id"][1:]) % 4 == 0)
    monkeypatch.setattr(rounds, "today", lambda: today() + timedelta(days=7))
    code, out, _ = prism("remeasure", STUDY)
    [week] = json.loads(out)["models"]
    assert (code, week["calls"], week["verdict"], week["drift"]["baseline_run_id"]) == (4, 48, "drifted", first.run_id)
    assert [rule["verdict"] for rule in week["policy"]] == ["fail"]
    outcome = run_study(STUDY)
    assert (outcome.exit_code, outcome.calls, outcome.runs[0].run_id) == (4, 0, week["run_id"])
