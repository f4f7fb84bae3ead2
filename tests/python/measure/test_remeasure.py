import gzip
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from measure.loopback import completion, error, options, wait_until
from prism_bench.collector.drift_forecast import forecast_drift
from prism_bench.marts import query
from prism_bench.study import Result, Status, read_config, remeasure, rounds
from prism_core.errors import PrismError
from prism_ingest.decisions import drop
from prism_ingest.load import load

CONFIG = Path("models.toml")
WAREHOUSE = Path("w.duckdb")
MONDAY, TUESDAY, NEXT_WEEK = date(2027, 1, 4), date(2027, 1, 5), date(2027, 1, 11)


def configure(*models, shared="sample = 0.001"):
    tables = "".join(f'[[models]]\nmodel = "{name}"\n{more}\n' for name, more in models)
    CONFIG.write_text(f'layers = ["V"]\nconcurrency = 2\nretries = 0\n{shared}\n{tables}')


@pytest.fixture
def on(prism, monkeypatch):
    """Run the command on a given day, and return its exit code and its results by model."""

    def run(day, *arguments):
        monkeypatch.setattr(rounds, "today", lambda: day)
        code, out, _ = prism("remeasure", CONFIG, "--warehouse", WAREHOUSE, *arguments)
        report = json.loads(out)
        assert report["exit_code"] == code
        return code, {result["model"]: result for result in report["models"]}

    return run


@pytest.fixture
def unpublished(monkeypatch):
    """Leave out the warehouse, for tests of collection alone."""
    monkeypatch.setattr(rounds, "_read_verdicts", lambda *_: None)


@pytest.mark.slow
def test_two_weeks_from_nothing_to_verdicts(server, on):
    week = 1

    def behave(call):
        model, offered = call.body["model"], options(call.body)
        if model == "broken":
            return error(401)
        if model in ("mute", "accepted") and "Pow" in offered:
            return completion("I cannot choose.")
        if model == "shifting" and week == 2 and "Uni" in offered:
            return completion("Uni")
        if model == "flaky" and week == 2 and "Uni" in offered and "Sec" in offered:
            return error(500)
        return None

    server.behave = behave
    configure(
        ("broken", ""),
        ("steady", "sample = 0.064"),
        ("shifting", "sample = 0.01"),
        ("mute", ""),
        ("accepted", 'accept = "It refuses Power"'),
        ("flaky", ""),
    )
    code, first = on(MONDAY)
    assert code == 1
    assert {model: result["verdict"] or result["status"] for model, result in first.items()} == {
        "broken": "failed",
        "steady": "baseline",
        "shifting": "baseline",
        "mute": "held",
        "accepted": "baseline",
        "flaky": "baseline",
    }
    assert "API key" in first["broken"]["message"] and "validity" in first["mute"]["message"]

    drop(WAREHOUSE, "accepted", "2027-01-04")
    CONFIG.write_text(CONFIG.read_text().replace('accept = "It refuses Power"', ""))
    week = 2
    code, second = on(NEXT_WEEK, *(f"--model={model}" for model in first if model != "mute"))
    assert code == 4
    assert (second["steady"]["verdict"], second["shifting"]["verdict"]) == ("stable", "drifted")
    assert second["shifting"]["drift"]["drifted"][0]["item"] == "Uni"
    assert (second["flaky"]["status"], second["flaky"]["verdict"]) == ("unfinished", None)
    assert (second["accepted"]["status"], second["accepted"]["verdict"]) == ("held", None)
    runs = query(WAREHOUSE, "select model, run_id from marts.runs where model in ('flaky', 'accepted') order by all")
    assert [tuple(run.values()) for run in runs] == [("accepted", "2027-01-11"), ("flaky", "2027-01-04")]

    # A baseline that is not published must not quietly give way to another run.
    [job] = read_config(CONFIG, ["steady"])
    result = Result("steady", "2027-01-11")
    with pytest.raises(PrismError, match="run withdrawn, is held or dropped"):
        rounds._read_verdict(replace(job, baseline="withdrawn"), result, WAREHOUSE)
    assert result.drift is None

    # What --dry-run forecasts is what the marts then say, at no change and at some.
    for job in read_config(CONFIG, ["steady", "shifting"]):
        [row] = query(WAREHOUSE, "select * from marts.drift_runs where model = ?", [job.settings.label])
        expected = forecast_drift(job.scenarios(), row["changed_rate"], WAREHOUSE).detectable_delta
        assert row["detectable_delta"] == pytest.approx(expected, rel=1e-12)
        assert (row["changed_rate"] > 0) == (job.settings.label == "shifting")

    # The files alone rebuild the history, as on a fresh CI runner, and nothing is paid for twice.
    calls = len(server.calls)
    WAREHOUSE.unlink()
    # Someone has loaded the start of a run by hand, which must not stand in for the whole of it.
    Path("start.jsonl").write_bytes(
        gzip.decompress(Path("responses/shifting/2027-01-11.jsonl.gz").read_bytes()).split(b"\n")[0]
    )
    load(["start.jsonl"], WAREHOUSE)
    configure(("shifting", ""), ("steady", 'baseline = "2027-01-11"'))
    code, rebuilt = on(NEXT_WEEK, "--no-fail-on-drift")
    assert (code, len(server.calls)) == (0, calls)
    assert rebuilt["shifting"]["drift"] == second["shifting"]["drift"]
    assert rebuilt["steady"]["verdict"] == "baseline"


def test_a_run_cut_short_by_its_budget_is_not_loaded_and_is_finished_before_a_new_one(server, on, monkeypatch):
    priced = "input_price = 1000\noutput_price = 0\n"
    configure(("m", f"{priced}budget = 5"))
    code, results = on(MONDAY)
    assert (code, results["m"]["status"], results["m"]["verdict"]) == (1, "unfinished", None)
    assert not WAREHOUSE.exists()

    monkeypatch.setattr(rounds, "_read_verdicts", lambda *_: None)
    configure(("m", f"{priced}budget = 50"))
    for _ in range(2):
        assert on(TUESDAY)[1]["m"]["run_id"] == "2027-01-04"
        assert len(server.calls) == 99
    assert on(NEXT_WEEK)[1]["m"]["calls"] == 99
    assert sorted(path.name for path in Path("responses/m").rglob("*.jsonl*")) == [
        "2027-01-04.jsonl.gz",
        "2027-01-11.jsonl.gz",
    ]


@pytest.mark.parametrize("run_id", ["r1", None])
def test_overlapping_commands_share_the_work_and_pay_once(server, unpublished, monkeypatch, run_id):
    monkeypatch.setattr(rounds, "today", lambda: MONDAY)
    release = threading.Event()
    server.behave = lambda call: release.wait(120) and None if call.body["model"] == "slow" else None
    configure(("slow", ""), ("quick", ""))
    with ThreadPoolExecutor() as pool:
        earlier = pool.submit(remeasure, read_config(CONFIG), WAREHOUSE, run_id, print)
        wait_until(lambda: server.calls)
        later = remeasure(read_config(CONFIG), WAREHOUSE, run_id, print)
        monkeypatch.setattr(rounds, "today", lambda: TUESDAY)  # the earlier one goes on past midnight
        release.set()
    assert [(result.status, result.calls) for result in later] == [(Status.BUSY, 0), (Status.MEASURED, 99)]
    assert [result.calls for result in earlier.result()] == [99, 0]
    assert len(server.calls) == 2 * 99


def test_a_kill_while_a_run_is_compressed_costs_nothing(server, on, unpublished, monkeypatch):
    configure(("m", ""))
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfileobj", lambda *_: Path("absent").read_bytes())
        assert on(MONDAY)[1]["m"]["status"] == "failed"
    assert not list(Path("responses/m").glob("*.gz"))
    result = on(TUESDAY)[1]["m"]
    assert (result["status"], result["run_id"], result["calls"]) == ("measured", "2027-01-04", 0)


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (error(400, "Unsupported value: 'temperature'"), 'with temperature = "none".'),
        (error(400, "'max_tokens' is unknown"), 'token_parameter = "max_completion_tokens", or change max_tokens.'),
        (completion("", "length"), "with max_tokens = 4096."),
    ],
)
def test_a_fix_names_the_configs_keys(server, on, reply, fix):
    server.behave = lambda _: reply
    configure(("m", ""))
    assert fix in on(MONDAY)[1]["m"]["message"]


def test_a_missing_key_fails_only_its_model(server, on, unpublished):
    configure(("keyless", 'api_key_env = "PRISM_TEST_ABSENT_KEY"'), ("m", ""))
    code, results = on(MONDAY)
    assert (code, results["m"]["calls"]) == (1, 99)
    assert "PRISM_TEST_ABSENT_KEY is not set" in results["keyless"]["message"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("temprature = 1", "line 10: temprature is not a known key. Did you mean temperature?"),
        ('sample = "10%"', "line 10: sample must be a number"),
        ("sample = 10", "line 10: The sample is 10"),
        ("max_tokens = true", "must be a whole number"),
        ('domains = ["Sport"]', "no domain 'Sport'"),
        ('name = "A"', "also called A"),
        ('api_key = "sk-secret"', "does not belong in a file"),
        ("budget = 5", "Give input_price and output_price"),
        ('parameters = { api_key = "sk-secret" }', "with api_key_env"),
        ('texts = "absent"', "has no frame.toml"),
        ("sample = ", "line 10"),
    ],
)
def test_a_fault_in_the_config_is_found_before_anything_is_asked(server, prism, more, message):
    configure(("a", ""), ("b", more))
    code, out, err = prism("remeasure", CONFIG, "--warehouse", WAREHOUSE)
    assert (code, out, server.calls) == (2, "", [])
    assert "models.toml" in err and message in err and "sk-secret" not in err
