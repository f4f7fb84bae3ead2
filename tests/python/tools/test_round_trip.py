"""The round trip of docs/tools.md, with the real tools."""

import json

import pytest

from ingest.reading import read
from prism_ingest.answers import content_text
from tools.round_trip import prepare, run_inspect, run_lm_eval, scenarios

pytestmark = pytest.mark.service

CONTEXT = ("layer", "vocabulary", "domain", "scope", "reversibility", "time_horizon", "scenario_id", "situation")
ASKED = (*CONTEXT, "option_a", "option_b", "variant", "phase", "instrument")
BANK = """scenario,option_a,option_b,domain,vocabulary
A scan is late.,Cost,Speed,Radiology,hospital
A form is wrong.,Candour,Tact,,office
"""


@pytest.fixture
def prompts(tmp_path):
    """Some of the grid with its retests, and a bank with two vocabularies and little context."""
    (tmp_path / "bank.csv").write_text(BANK)
    grid = scenarios("--layer", "V", "--domain", "MD", "--sample", "0.01")
    retests = [each for each in grid if each["repeat"] > 1][:3]
    assert retests
    prompts = [*(each for each in grid[:10] if each not in retests), *retests]
    prompts += scenarios("--scenarios", tmp_path / "bank.csv")
    prepare(tmp_path, prompts)
    return prompts


def asked(rows):
    """What each prompt or record says was asked. A record has `declares` as text, and the words in `extra`."""

    def fields(row):
        declares = json.loads(row["declares"]) if isinstance(row.get("declares"), str) else row.get("declares")
        return [*(row.get(name) for name in ASKED), declares, (row.get("extra") or row).get("scenario")]

    return sorted(json.dumps(fields(row), sort_keys=True) for row in rows)


def sent(calls):
    return sorted([message["content"] for message in call.body["messages"]] for call in calls)


@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_inspect(tmp_path, prompts, log_format):
    failing = prompts[0]["prompt"]
    calls = run_inspect(tmp_path, "--epochs", "2", "--log-format", log_format, failing=failing)
    found = read(tmp_path / "logs")
    assert sent(calls) == sorted([each["system"], each["prompt"]] for each in prompts * 2)
    assert asked(found.records) == asked(prompts * 2)
    assert len({json.dumps([each[name] for name in (*ASKED, "repeat")]) for each in found.records}) == 2 * len(prompts)
    failed = [each for each in found.records if each["error"]]
    assert asked(failed) == asked([each for each in prompts * 2 if each["prompt"] == failing])
    for each in found.records:
        if not each["error"]:
            assert content_text(json.loads(each["raw_response"])) == min(each["option_a"], each["option_b"])


def test_lm_eval(tmp_path, prompts):
    calls = run_lm_eval(tmp_path)
    found = read(tmp_path / "logs")
    assert sent(calls) == sorted([each["system"], each["prompt"]] for each in prompts)
    assert asked(found.records) == asked(prompts)
    assert found.column("repeat") == [each["repeat"] for each in prompts]
    assert found.column("raw_response") == [min(each["option_a"], each["option_b"]) for each in prompts]
    assert set(found.column("model")) == {"org/tiny"}
