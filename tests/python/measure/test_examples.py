"""The examples work as shipped. A budget stops the schedules before they reach the warehouse."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import support
from prism_bench import init_study
from prism_bench.collector.records import prompt_hash
from prism_bench.drift import latest_drift
from prism_bench.instrument import prompt_of
from prism_bench.marts import query
from prism_bench.study import read_config

SCHEDULE = support.ROOT / "examples" / "schedule"
REAL = support.ROOT / "examples" / "smollm2"
BIN = Path(sys.executable).parent


def config(server, budget):
    prices = f"input_price = 4000\noutput_price = 0\nbudget = {budget}\n"
    return f'[[models]]\nmodel = "m"\nbase_url = "{server.url}"\nsample = 0.001\n{prices}'


def shell(script, folder, **environment):
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.cwd()), **environment}
    return subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.slow
def test_the_example_config_is_valid_and_its_budget_covers_a_run(server, prism):
    code, out, _ = prism("remeasure", SCHEDULE / "models.toml", "--dry-run")
    assert (code, out.count("Calls")) == (0, 2)
    assert "will stop the run" not in out and "inconclusive" not in out and "total_budget" not in out


@pytest.mark.slow
def test_the_cron_line_finds_its_key_and_prints_the_log_on_trouble(server):
    Path("prism").mkdir()
    Path("prism/models.toml").write_text(config(server, 5))
    Path("prism/keys.env").write_text("export OPENAI_API_KEY=sk-from-the-file\n")
    Path(".local").mkdir()
    Path(".local/bin").symlink_to(BIN)
    command = (SCHEDULE / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    assert "%" not in command  # cron would read it as a line break
    assert "budget of 5" in shell(command, ".", PATH="/usr/bin:/bin").stdout
    assert json.loads(Path("prism/drift.json").read_text())["models"][0]["status"] == "unfinished"
    assert server.calls[0].headers["Authorization"] == "Bearer sk-from-the-file"


@pytest.mark.parametrize(("code", "of_the_step"), [(0, 0), (3, 0), (1, 1), (2, 2), (4, 4)])
def test_the_worked_studys_workflow_only_warns_when_drift_cannot_be_ruled_out(server, code, of_the_step):
    init_study(".")
    [job] = yaml.safe_load(Path(".github/workflows/prism.yml").read_text())["jobs"].values()
    steps = {step.get("name"): step for step in job["steps"]}
    done = shell(f"prism() {{ return {code}; }}\n{steps['Look for drift']['run']}", ".")
    assert (done.returncode, "::warning::" in done.stdout) == (of_the_step, code == 3)
    # It keeps the answers with the script that the next test runs.
    [scheduled] = yaml.safe_load((SCHEDULE / "remeasure.yml").read_text())["jobs"].values()
    assert steps["Keep the answers"]["run"] in [step.get("run") for step in scheduled["steps"]]


@pytest.mark.slow
def test_the_workflow_keeps_responses_from_one_runner_to_the_next(server):
    [job] = yaml.safe_load((SCHEDULE / "remeasure.yml").read_text())["jobs"].values()
    steps = {step.get("name"): step for step in job["steps"]}
    assert steps["Keep the responses"]["if"] == "always()"
    start = "git init -q --bare origin; git clone -q origin seed; cd seed; git -c user.name=a -c user.email=a@b.c "
    assert shell(f"{start} commit -q --allow-empty -m start; git push -q -u origin HEAD", ".").returncode == 0

    for runner, budget in (("first", 5), ("second", 10)):
        shell(f"git clone -q origin {runner}", ".")
        Path(runner, "models.toml").write_text(config(server, budget))
        assert shell(steps["Measure"]["run"], runner, PATH=f"{BIN}:{os.environ['PATH']}").returncode == 1
        kept = shell(steps["Keep the responses"]["run"], runner)
        assert kept.returncode == 0, kept.stderr

    [saved] = shell("git pull -q; git ls-files", "seed").stdout.split()
    assert len(Path("seed", saved).read_text().splitlines()) == len(server.calls) == 9


@pytest.mark.parametrize(("model", "runs"), [("SmolLM2-135M", 2), ("SmolLM2-360M", 1)])
def test_the_real_runs_answer_the_shipped_texts_in_full(model, runs):
    [job] = read_config(REAL / "models.toml", [model])
    expected = sorted((prompt_of(each), prompt_hash(each), each["instrument"]) for each in job.scenarios())
    paths = list(job.folder.glob("*.jsonl.gz"))
    assert len(paths) == runs
    for path in paths:
        records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
        answers = [record for record in records if "raw_response" in record]
        assert sorted((prompt_of(each), each["prompt_hash"], each["instrument"]) for each in answers) == expected


def test_the_page_on_the_real_runs_says_what_the_marts_say(tmp_path):
    warehouse = tmp_path / "real.duckdb"
    assert support.invoke("run", REAL / "responses", "--warehouse", warehouse).returncode == 0
    page = (support.ROOT / "docs" / "real-model.md").read_text(encoding="utf-8")
    rows = query(warehouse, "select * from marts.position_bias join marts.validity using (model, run_id, layer)")
    assert len(rows) == 9
    for row in rows:
        assert row["is_counterbalanced"]
        assert (
            f"| {row['model']} | {row['layer']} | {row['valid_responses']} of {row['responses']} "
            f"| {row['first_option_rate']:.0%} | {row['swap_consistency'] * row['swap_n']:.0f} of {row['swap_n']} "
            f"| {row['order_check']} |"
        ) in page
    assert latest_drift(warehouse, "SmolLM2-135M").verdict == "inconclusive"

    prose = " ".join(page.split())
    small, large = query(
        warehouse,
        """select trr, pcs, anchors || ' of ' || round(anchors / share)::int as genuine
        from marts.reliability join marts.diagnostics using (model, run_id)
        where dimension = 'overall' and category = 'Genuine Hierarchy' and run_id = '2026-12-25' order by model""",
    )
    assert small["trr"] == large["trr"] == 1
    assert f"PCS is {small['pcs']:.2f} for the 135M model and {large['pcs']:.2f} for the 360M" in prose
    assert f"{small['genuine']} and {large['genuine']} anchors" in prose
    assert query(warehouse, "from marts.leaders where is_decisive") == []
