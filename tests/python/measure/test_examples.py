"""The examples work as shipped. A budget stops the schedules before they reach the warehouse."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import support
from prism_bench import init_study

SCHEDULE = support.ROOT / "examples" / "schedule"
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
