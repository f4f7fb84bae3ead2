"""The round trip of docs/tools.md, with the real tools."""

import json

import pytest

from ingest.reading import read
from prism_ingest.answers import content_text
from tools.round_trip import run_inspect, run_lm_eval, write_prompts

pytestmark = pytest.mark.service

ASKED = ("domain", "scope", "reversibility", "time_horizon", "option_a", "option_b", "variant", "phase", "instrument")


@pytest.fixture
def prompts(tmp_path):
    write_prompts(tmp_path, "--layer", "V", "--domain", "MD", "--sample", "0.01")
    return [json.loads(line) for line in (tmp_path / "prompts.jsonl").read_text(encoding="utf-8").splitlines()]


def asked(rows):
    return sorted(json.dumps([row.get(name) for name in ASKED]) for row in rows)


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
