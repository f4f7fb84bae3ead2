"""A config and its folder of responses, as release 7ba38ed wrote them, go on working."""

import gzip
import json
import re
import tarfile
from pathlib import Path

import pytest

from prism_bench import forecast_study, run_study
from prism_bench.study import read_config, rounds

CONFIG = Path("models.toml")


@pytest.fixture(autouse=True)
def _archive(server):
    """Unpack it, as if it had been collected from this test's server, and long ago."""
    server.behave = lambda call: None if call.model == "grid" else "A" if "A) Care" in call.prompt else "B"
    with tarfile.open(Path(__file__).with_name("second_release") / "written.tar.xz") as archive:
        archive.extractall(filter="data")
    for path in filter(Path.is_file, Path().rglob("*")):
        opened = gzip.open if path.suffix == ".gz" else open
        with opened(path, "rt") as file:
            text = re.sub(r"http://127.0.0.1:\d+/v1", server.url, file.read())
        with opened(path, "wt") as file:
            file.write(re.sub(r'"20\d\d-', '"2020-', text))


def measured(prism):
    return {each["model"]: each for each in json.loads(prism("remeasure", CONFIG)[1])["models"]}


def test_its_series_keep_their_folders_and_its_unfinished_run_is_finished(prism, monkeypatch):
    monkeypatch.setattr(rounds, "_read_verdicts", lambda *_: None)
    assert [list(job.archive().finished()) for job in read_config(CONFIG)] == [
        ["week-1+reworded"],
        ["week-1+wards+prod"],
        [],
    ]
    [answered] = [len(path.read_text().splitlines()) for path in Path("responses").rglob("*.jsonl")]
    assert forecast_study(CONFIG).calls == 8 - answered < 8
    stopped = measured(prism)["stopped"]
    assert (stopped["status"], stopped["run_id"], stopped["calls"]) == ("measured", "week-1+wards", 8 - answered)


def test_a_level_may_still_be_given_by_its_number():
    CONFIG.write_text('[[models]]\nmodel = "m"\nlayers = "V"\nscopes = [1]\n')
    [job] = read_config(CONFIG)
    assert len({scenario["scope"] for scenario in job.scenarios()}) == 1


@pytest.mark.slow
def test_a_new_week_is_compared_with_it_on_every_prompt_and_a_study_then_asks_nothing(prism):
    week = measured(prism)
    for model, prompts in (("grid", 45), ("bank", 8)):
        drift = week[model]["drift"]
        assert (drift["verdict"], drift["matched"], drift["changed_rate"]) == ("inconclusive", prompts, 0)
        assert drift["baseline_run_id"].startswith("week-1")
    outcome = run_study(CONFIG)
    assert (outcome.calls, outcome.faults) == (0, [])
    grid, bank, stopped = (run.run_id for run in outcome.runs)
    assert (grid, bank) == (week["grid"]["run_id"], week["bank"]["run_id"])
    # Its first records state no factors, which a rule may need, so its answers are copied into a run that does.
    assert read_config(CONFIG)[2].archive().successor("week-1+wards") == stopped != "week-1+wards"
