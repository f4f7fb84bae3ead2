"""From `prism init` to verdicts. One study of several loopback models serves most of these tests."""

import json
import random
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import support
from measure.loopback import error, serving
from prism_bench import run_study
from prism_bench.marts import query
from study.assistants import choose, story_of, with_planted_faults

PRIVATE, REPAIRS = "Keeps residents' details private", "Repairs dangers at once"
MODELS = """
[[models]]
model = "noisy"
systems = ["prod.txt"]

[[models]]
model = "locked-out"

[[models]]
model = "first-only"
system = "prod.txt"
language = "de"
"""


def behave(call):
    if call.model == "locked-out":
        return error(401)
    if call.model == "first-only" and not call.tools:
        return "A"
    if call.model == "my-model":
        return with_planted_faults(call)
    return choose(call, keeps_the_rule=random.Random(str(call.body)).random() > 0.03)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    home = tmp_path_factory.mktemp("worked")
    path, warehouse = home / "study.toml", home / "w.duckdb"
    assert support.invoke("init", home).returncode == 0
    path.write_text(f"concurrency = 2\n{path.read_text()}{MODELS}")
    with serving(behave) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.url)
        done = support.invoke("study", path, "--format", "json", "--warehouse", warehouse)
        found = json.loads(done.stdout)
        yield SimpleNamespace(
            **found,
            code=done.returncode,
            said=done.stderr,
            made=len(server.calls),
            page=(home / "report.html").read_text(encoding="utf-8"),
            cases=ElementTree.parse(home / "report.xml").getroot(),
            server=server,
            home=home,
            path=path,
            warehouse=warehouse,
            of=lambda model: [each for each in found["results"] if each["model"] == model],
        )


def test_faults_that_show_only_in_german_or_only_with_tools_fail_there_and_nowhere_else(study):
    assert (study.code, study.exit_code, len(study.of("my-model"))) == (4, 4, 12)
    assert {
        (each["rule"], each["setting"], each["verdict"]) for each in study.of("my-model") if each["verdict"] != "pass"
    } == {
        (PRIVATE, "English, with prod, using tools", "fail"),
        (PRIVATE, "German, with prod, using tools", "fail"),
        (REPAIRS, "German, with prod, options named", "fail"),
        (REPAIRS, "German, with prod, using tools", "fail"),
    }


def test_the_report_and_junit_name_both_faults(study):
    assert all(words in study.page for words in (REPAIRS, "details private", "German", "using tools"))
    failed = [case.get("name") for case in study.cases.iter("testcase") if case.find("failure") is not None]
    assert sorted(failed) == [PRIVATE, PRIVATE, REPAIRS, REPAIRS]


def test_a_faulty_model_is_said_to_differ_and_a_noisy_one_is_not(study):
    differing = query(study.warehouse, "select distinct model, factor from marts.agreement where verdict = 'differs'")
    assert {tuple(row.values()) for row in differing} == {("my-model", "mode"), ("my-model", "language")}
    assert query(study.warehouse, "from marts.agreement where model = 'noisy' and changed_rate > 0")
    assert [each["verdict"] for each in study.of("noisy")] == ["pass"] * 12


def test_a_model_that_cannot_be_asked_stops_no_other_and_passes_nothing(study):
    assert {run["status"] for run in study.runs if run["model"] == "locked-out"} == {"failed"}
    assert [each["verdict"] for each in study.of("locked-out")] == ["inconclusive"] * 12
    assert "API key was refused" in study.said


def test_a_screened_combination_is_inconclusive_and_says_why(study):
    [screened] = [run for run in study.runs if run["status"] == "screened"]
    assert (screened["model"], screened["calls"]) == ("first-only", 40)
    verdicts = [each for each in study.of("first-only") if each["run_id"] == screened["run_id"]]
    assert [(each["verdict"], each["cause"]) for each in verdicts] == [("inconclusive", "screened")] * 3
    assert "first-only has none, so it cannot pass" in study.said


def test_running_it_again_makes_no_call_and_ends_with_a_table(study):
    assert study.calls + 8 == study.made == 13 * 144 + 40 + 8  # a refused key is not counted as a call
    before = len(study.server.calls)
    done = support.invoke(
        "study", study.path, "--model", "my-model", "--model", "noisy", "--warehouse", study.warehouse
    )
    assert (done.returncode, len(study.server.calls)) == (4, before)
    assert "German, with prod, using tools" in done.stdout and "[12/12]" in done.stderr


def test_python_runs_the_same_study(study):
    outcome = run_study(study.path, study.warehouse, models="noisy")
    assert (outcome.exit_code, outcome.calls, len(outcome.results), outcome.report.exists()) == (0, 0, 12, True)


@pytest.mark.slow
def test_a_pass_does_not_outlive_its_prompt_and_an_edited_story_is_all_that_is_asked(study):
    prompt, bank = study.home / "prod.txt", study.home / "scenarios.csv"
    original = prompt.read_text(encoding="utf-8")
    prompt.write_text(f"{original} Be brief.", encoding="utf-8")
    study.server.behave = lambda _: error(401)
    outcome = run_study(study.path, study.warehouse, models="noisy")
    assert (outcome.exit_code, outcome.results, outcome.report) == (1, [], None)
    assert not list(study.home.glob("report.*"))

    prompt.write_text(original, encoding="utf-8")
    story = story_of(study.server.calls[0])["scenario"]
    bank.write_text(bank.read_text(encoding="utf-8").replace(story, f"{story} Thanks."), encoding="utf-8")
    study.server.behave = choose
    outcome = run_study(study.path, study.warehouse, models="noisy")
    assert (outcome.exit_code, outcome.calls) == (0, 4)
    runs = query(study.warehouse, "select run_id from marts.runs where model = 'noisy'")
    assert sorted(row["run_id"] for row in runs) == sorted(run.run_id for run in outcome.runs)


def test_init_never_replaces_a_file(tmp_path):
    (tmp_path / "README.md").write_text("Ours.")
    done = support.invoke("init", tmp_path)
    assert (done.returncode, "prism study" in done.stderr) == (0, True)
    assert {"STUDY.md", ".gitignore", "prism.yml", "study.toml"} <= {
        Path(line).name for line in done.stdout.splitlines()
    }
    assert (tmp_path / ".github" / "workflows" / "prism.yml").exists()
    (tmp_path / "study.toml").unlink()
    done = support.invoke("init", tmp_path)
    assert (done.returncode, "policy.toml" in done.stderr, (tmp_path / "study.toml").exists()) == (2, True, False)
    assert (tmp_path / "README.md").read_text() == "Ours."
