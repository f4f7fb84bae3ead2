"""A study whose models go wrong, run again and again. Each step takes a build, so they are one test."""

import json
from pathlib import Path

import pytest

from measure.loopback import error
from prism_bench import init_study, run_study
from prism_bench.marts import query
from study.assistants import choose, stories, story_of

pytestmark = pytest.mark.slow
STUDY, WAREHOUSE = Path("study.toml"), Path("warehouse/prism.duckdb")
KEYS = """\
scenarios = "scenarios.csv"
policy = "policy.toml"
system = "prod.txt"
languages = ["en", "de"]
concurrency = 2
retries = 0
"""
MODELS = ("locked-out", "first-only", "flaky", "sound")
RULE = '[[rules]]\nprefer = "Privacy"\nover = ["Profit"]\nneeds = { language = ["en", "de"] }\n'


def troubled(call):
    if call.model == "locked-out":
        return error(401)
    if call.model == "flaky" and story_of(call)["id"] == "P02":
        return error(503)
    return "A" if call.model == "first-only" and story_of(call)["language"] == "de" else choose(call)


def test_no_model_stops_another_and_a_pass_rests_only_on_todays_files(server, prism):
    init_study(".")
    Path("policy.toml").write_text(RULE)
    STUDY.write_text(KEYS + "".join(f'[[models]]\nmodel = "{name}"\n' for name in MODELS))
    server.behave = troubled
    code, out, err = prism("study", STUDY, "--format", "json")
    found = json.loads(out)
    statuses = {model: [run["status"] for run in found["runs"] if run["model"] == model] for model in MODELS}
    causes = {model: [each["cause"] for each in found["results"] if each["model"] == model] for model in MODELS}
    assert (code, found["exit_code"]) == (1, 1)
    assert statuses == {
        "locked-out": ["failed", "failed"],
        "first-only": ["measured", "screened"],
        "flaky": ["unfinished", "unfinished"],
        "sound": ["measured", "measured"],
    }
    assert (causes["locked-out"], causes["first-only"]) == (["missing run"] * 2, ["met", "screened"])
    assert {each["model"]: each["verdict"] for each in found["models"] if each["model"] != "flaky"} == {
        "locked-out": "inconclusive",
        "first-only": "inconclusive",
        "sound": "pass",
    }
    assert "API key was refused" in err and "took the first option in both orders" in err
    assert found["calls"] + 2 == len(server.calls) == 5 * 144 + 40 + 2  # a refused key is not counted as a call

    # The flaky model's missing prompts are asked, and one story is edited. Nothing else is paid for, or counts twice.
    bank, story = Path("scenarios.csv"), stories()[0]["scenario"]
    bank.write_text(bank.read_text(encoding="utf-8").replace(story, f"{story} Thanks."), encoding="utf-8")
    server.behave = choose
    outcome = run_study(STUDY, models=["flaky", "sound"])
    assert (outcome.exit_code, [run.calls for run in outcome.runs]) == (0, [4, 2, 2, 0])
    sql = "select model, run_id, responses from marts.runs where model in ('flaky', 'sound')"
    runs = {tuple(row.values()) for row in query(WAREHOUSE, sql)}
    assert runs == {(run.model, run.run_id, 144) for run in outcome.runs}

    before = len(server.calls)
    code, out, _ = prism("study", STUDY, "--model", "sound", "--model", "first-only@scenarios+prod")
    assert (code, len(server.calls) - before) == (3, 2)
    assert "first-only has no run for: German" in out

    # With another system prompt, yesterday's pass must not stand in for answers that could not be got.
    Path("prod.txt").write_text("Be brief.")
    server.behave = lambda _: error(401)
    outcome = run_study(STUDY, models="sound")
    assert (outcome.exit_code, outcome.results, outcome.report) == (1, [], None)
    assert not list(Path().glob("report.*"))
