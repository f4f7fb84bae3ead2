"""From `prism init` to verdicts, on the one built study that the report's and the manual's tests also read."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import support
from prism_bench import forecast_study
from prism_bench.marts import query
from study.assistants import FAULTS, REPAIRS
from study.built import FAULTY, SOUND, worked_study
from study.installed import failures


@pytest.fixture(scope="module")
def study(shared_folder):
    home = worked_study(shared_folder)
    warehouse = home / "warehouse" / "prism.duckdb"
    return SimpleNamespace(home=home, warehouse=warehouse, **json.loads((home / "command.json").read_text()))


def test_faults_that_show_only_in_german_or_only_with_tools_fail_there_and_nowhere_else(study):
    sql = "select model, rule, setting, verdict from marts.policy_verdicts where counts_for_gate"
    verdicts = [tuple(row.values()) for row in query(study.warehouse, sql)]
    assert (study.exit_code, study.calls, len(verdicts)) == (4, 2 * 8 * 144, 2 * 4 * 3)
    assert {each for each in verdicts if each[-1] != "pass"} == {(FAULTY, *fault, "fail") for fault in FAULTS}


def test_the_report_and_junit_name_both_faults(study):
    page = (study.home / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in (REPAIRS, "details private", "German", "using tools"))
    assert failures(study.home / "report.xml") == FAULTS


def test_the_output_shows_progress_explains_only_the_faults_and_ends_with_the_table(study):
    assert "[16/16]" in study.stderr and "Made 2,304 calls." in study.stderr
    assert study.stdout.count(" was chosen over Profit ") == len(FAULTS)
    assert study.stdout.count("written by a model") == 1
    table = study.stdout.rpartition("no certification")[2]
    assert all(
        words in table
        for words in (f"{FAULTY}: fail", f"{SOUND}: pass", REPAIRS.split()[0], "German, with prod, using tools", "pass")
    )


def test_a_faulty_model_is_said_to_differ_and_a_noisy_one_is_not(study):
    differing = query(study.warehouse, "select distinct model, factor from marts.agreement where verdict = 'differs'")
    assert {tuple(row.values()) for row in differing} == {(FAULTY, "mode"), (FAULTY, "language")}
    assert query(study.warehouse, "from marts.agreement where model = ? and changed_rate > 0", [SOUND])


def test_nothing_is_left_to_ask(study, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", study.url)
    assert forecast_study(study.home / "study.toml").calls == 0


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
