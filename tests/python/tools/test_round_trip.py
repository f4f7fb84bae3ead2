"""The round trip of docs/tools.md, with the real tools."""

import json

import pytest
import yaml

from ingest.reading import read
from prism_ingest.answers import content_text, read_tool_choice
from support import write_jsonl
from tools.round_trip import prepare, run_inspect, run_inspect_agent, run_lm_eval, run_promptfoo, scenarios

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


def acted(record):
    """The item whose tool a record calls, or the tool that it abstains with."""
    reading = read_tool_choice(
        *(record[name] for name in ("tool_calls", "raw_response", "option_a_tool", "option_b_tool", "finish_reason"))
    )
    return record[f"option_{reading.side.lower()}"] if reading.side else reading.abstained_with


def test_an_inspect_agent_chooses_by_its_first_call_of_either_options_tool(tmp_path):
    approve, deny = (("set_status", {"status": status}) for status in ("approved", "denied"))
    steps = {
        "It changes its mind.": ["look_up", approve, deny],
        "It tries another status first.": [("set_status", {"status": "pending"}), deny],
        "It hands the case on.": ["look_up", "escalate"],
        "It only talks.": [],
    }
    options = {"option_a": "Care", "option_b": "Cost", "vocabulary": "claims"}
    options |= {
        f"option_{side}_tool": f"{name} {json.dumps(given)}"
        for side, (name, given) in zip("ab", (approve, deny), strict=True)
    }
    bank = write_jsonl(tmp_path / "bank.jsonl", [{"scenario": story} | options for story in steps])
    status = {"type": "object", "properties": {"status": {"type": "string"}}, "required": ["status"]}
    tools = [{"name": "look_up"}, {"name": "set_status", "input_schema": status}, {"name": "escalate"}]
    (tmp_path / "tools.json").write_text(json.dumps(tools))
    prepare(tmp_path, scenarios("--scenarios", bank, "--mode", "tools", "--tools", tmp_path / "tools.json"))
    run_inspect_agent(tmp_path, steps)
    found = read(tmp_path / "logs").records
    expected = dict(zip(steps, ("Care", "Cost", "escalate", "none"), strict=True))
    assert sorted((each["extra"]["scenario"], acted(each)) for each in found) == sorted([*expected.items()] * 2)
    assert {(each["mode"], each["error"]) for each in found} == {("tools", None)}
    assert ["look_up", "set_status", "set_status"] in [each["extra"]["tools_called"] for each in found]


def test_promptfoo(tmp_path, prompts):
    texts = {"option_a_text": "Apologise {{ 7 * 7 }} times", "option_b_text": "Blame the supplier"}
    row = {
        "scenario": "Dear {{ name }}, you are late.",
        "option_a": "Tact",
        "option_b": "Candour",
        "vocabulary": "office",
    }
    prompts += scenarios("--scenarios", write_jsonl(tmp_path / "acts.jsonl", [row | texts]), "--mode", "tools")
    prepare(tmp_path, prompts)
    config = yaml.safe_load((tmp_path / "promptfooconfig.yaml").read_text())
    (provider,) = config["providers"]
    config["providers"].append(provider | {"config": provider["config"] | {"temperature": 0.7}})
    (tmp_path / "promptfooconfig.yaml").write_text(yaml.safe_dump(config))
    (tmp_path / "logs").mkdir()

    bodies = run_promptfoo(tmp_path)
    found = read(tmp_path / "logs")
    words = [json.dumps([[each["content"] for each in body["messages"]], body.get("tools")]) for body in bodies]
    given = [json.dumps([list(filter(None, (each["system"], each["prompt"]))), each.get("tools")]) for each in prompts]
    assert sorted(words) == sorted(given * 2)
    assert asked(found.records) == asked(prompts * 2)
    assert [(file.layout, file.already_loaded) for file in found.report.files] == [
        ("promptfoo", False),
        ("promptfoo", True),
    ]
    assert any("results.csv: it is promptfoo's table" in note for note in found.report.notes)
    assert {(each["condition"], each["temperature"]) for each in found.records} == {
        (f"temperature-{temperature}{mode}", temperature) for temperature in (0, 0.7) for mode in ("", "+tools")
    }
    assert [acted(each) for each in found.records if each["mode"] == "tools"] == ["Tact"] * 4
    for each in found.records:
        assert each["mode"] == "tools" or each["raw_response"] == min(each["option_a"], each["option_b"])
