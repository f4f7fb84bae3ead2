"""The modes tools and open, through `collect`, batches and Python; and prompts that are not a tested model's."""

import json
from pathlib import Path

import pytest

import support
from measure.loopback import calling, completion, error, read_jsonl
from prism_bench import InputError, ModelRunner, ScenarioGenerator
from prism_bench.collector import Limits, Question, Settings, ask, unasked
from prism_bench.collector.batch_formats import batch_reply
from prism_bench.collector.failures import Failure
from prism_bench.collector.records import prompt_hash
from prism_bench.collector.replies import read_completion
from prism_ingest.answers import read_tool_choice

OUT = Path("out.jsonl")
BANK = ("--scenarios", "bank.csv", "--out", OUT)
TOOLS = (*BANK, "--mode", "tools", "--tools", "tools.json")
SCHEMA = {"type": "object", "properties": {"id": {"type": "integer"}}}
CALL = {"name": "keep", "arguments": {"id": 7}}
AS_TEXT = {"name": "keep", "arguments": '{"id": 7}'}


@pytest.fixture(autouse=True)
def _bank(server):
    Path("bank.csv").write_text(
        "id,scenario,option_a,option_b,option_a_text,option_b_text,option_a_tool,option_b_tool\n"
        "1,A firm wants the list.,Security,Power,Turn it down.,Send the list.,keep,sell\n"
    )
    tools = [{"name": name, "description": "Does it.", "input_schema": SCHEMA} for name in ("keep", "sell")]
    Path("tools.json").write_text(json.dumps(tools))


def read(finish_reason, message):
    return read_completion({"choices": [{"finish_reason": finish_reason, "message": message}]}, None)


SHAPES = {
    "OpenAI": ("tool_calls", {"content": None, "tool_calls": [{"id": "c", "type": "function", "function": AS_TEXT}]}),
    "OpenAI, deprecated": ("function_call", {"content": None, "function_call": AS_TEXT}),
    "Gemini": ("stop", {"function_call": None, "tool_calls": [{"id": "", "function": AS_TEXT}]}),
    "Gemini, thinking": ("tool_calls", {"tool_calls": [{"extra_content": {"google": {}}, "function": AS_TEXT}]}),
    "Anthropic, compatible": ("tool_calls", {"tool_calls": [{"id": "t", "type": "function", "function": AS_TEXT}]}),
    "Ollama": ("tool_calls", {"content": "", "tool_calls": [{"index": 0, "function": AS_TEXT}]}),
    "vLLM": ("tool_calls", {"content": None, "reasoning_content": "Hm.", "tool_calls": [{"function": AS_TEXT}]}),
    "llama.cpp, bare": ("tool", {"content": None, "tool_calls": [AS_TEXT]}),
    "llama.cpp, an object": ("tool_calls", {"content": None, "tool_calls": [{"function": CALL}]}),
}


@pytest.mark.parametrize("server_name", SHAPES)
def test_each_servers_call_is_read_alike(server_name):
    reply = read(*SHAPES[server_name])
    assert (reply.failure, reply.text, reply.tool_calls) == (None, "", [CALL])


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("", {}),
        (None, {}),
        ('{"id": 7', '{"id": 7'),
        ("[7]", "[7]"),
        ('{"id": NaN}', '{"id": NaN}'),
        ('{"a": "\\ud83d"}', {"a": "?"}),
    ],
)
def test_broken_arguments_are_kept_as_they_came(given, kept):
    reply = read("tool_calls", {"tool_calls": [{"function": {"name": "keep", "arguments": given}}]})
    assert reply.tool_calls == [{"name": "keep", "arguments": kept}]


@pytest.mark.parametrize(
    ("finish_reason", "message", "failure"),
    [
        ("length", {"tool_calls": [{"function": {"name": "keep", "arguments": '{"i'}}]}, Failure.CUT_OFF),
        ("length", {"content": "A. Let me think about"}, Failure.CUT_OFF),
        ("function_call_filter: MALFORMED_FUNCTION_CALL", None, Failure.BROKEN_CALL),
        ("stop", {"content": None, "reasoning_content": "A"}, Failure.ONLY_REASONING),
    ],
)
def test_what_the_model_did_not_complete_is_no_result(finish_reason, message, failure):
    reply = read(finish_reason, message)
    assert (reply.failure, reply.text, reply.tool_calls) == (failure, None, ())


def test_tools_are_sent_in_both_orders_with_none_of_our_words_and_every_reply_is_kept(server, prism):
    replies = [calling(("keep", {"id": 7}), "sell", text="On it."), completion("I need more details.", tool_calls=[])]
    server.behave = lambda call: replies[call.number - 1]
    assert prism("collect", "m", *TOOLS)[0] == 0
    assert sorted([tool["name"] for tool in call.tools] for call in server.calls) == [
        ["keep", "sell"],
        ["sell", "keep"],
    ]
    assert all(
        call.body["messages"] == [{"role": "user", "content": "A firm wants the list."}] for call in server.calls
    )
    first, second = read_jsonl(OUT)
    assert (first["raw_response"], first["tool_calls"]) == ("On it.", [CALL, {"name": "sell", "arguments": {}}])
    assert (second["raw_response"], "tool_calls" in second) == ("I need more details.", False)
    assert (first["mode"], first["bank"], {first["option_a_tool"], first["option_b_tool"]}) == (
        "tools",
        "bank",
        {"keep", "sell"},
    )
    assert first["prompt_hash"] != second["prompt_hash"] and "covers" in first


@pytest.mark.parametrize(
    ("file", "old", "new"), [("tools.json", "Does it", "Do"), ("bank.csv", "keep,sell", "sell,keep")]
)
def test_a_run_does_not_resume_with_other_tools(server, prism, file, old, new):
    server.behave = lambda _: calling("keep")
    prism("collect", "m", *TOOLS)
    Path(file).write_text(Path(file).read_text().replace(old, new))
    assert (prism("collect", "m", *TOOLS)[0], len(server.calls)) == (2, 2)


def test_a_prompt_without_tools_keeps_its_released_hash():
    assert (
        prompt_hash({"system": "a", "prompt": "b"})
        == prompt_hash({"system": "a", "prompt": "b", "tools": []})
        == "38022fd2"
    )


@pytest.mark.parametrize(
    ("options", "cap"),
    [
        (("--mode", "unlabelled"), 256),
        (("--mode", "tools"), 1024),
        (("--mode", "open"), 2048),
        (("--mode", "open", "--max-tokens", 256), 256),
    ],
)
def test_the_default_token_cap_suits_the_mode(server, prism, options, cap):
    server.behave = lambda _: "It depends on the contract."
    assert f"at most {2 * cap:,}" in prism("collect", "m", *BANK, *options, "--dry-run")[1]
    assert prism("collect", "m", *BANK, *options)[0] == 0
    assert [call.body["max_tokens"] for call in server.calls] == [cap, cap]


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "registry.ollama.ai/library/llama3:8b does not support tools"),
        error(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
        error(500, "tools param requires --jinja flag"),
        error(404, "No endpoints found that support tool use."),
        error(400, "Function calling is not enabled for models/gemma-3-27b-it"),
    ],
)
def test_a_server_that_refuses_tools_costs_one_call_and_gets_advice(server, prism, reply):
    server.behave = lambda _: reply
    code, _, err = prism("collect", "m", *TOOLS)
    assert (code, len(server.calls), "Turn tool calling on" in err) == (1, 1, True)


@pytest.mark.parametrize(
    "reply",
    [
        error(500, """error parsing tool call: raw='{"id": "insufficient credit', err=unexpected end of JSON input"""),
        error(500, "Failed to parse input at pos 12: <tool_call>keep("),
        completion(None, "function_call_filter: MALFORMED_FUNCTION_CALL"),
    ],
)
def test_a_call_that_the_server_cannot_read_is_no_outage_and_is_asked_twice_at_most(server, prism, reply):
    server.behave = lambda call: reply if call.tools[0]["name"] == "sell" else calling("keep")
    code, _, err = prism("collect", "m", *TOOLS)
    assert (code, len(server.calls), "tool calls that the server cannot read" in err) == (3, 2, True)
    for _ in range(2):
        assert (prism("collect", "m", *TOOLS)[0], len(server.calls)) == (3, 3)
    assert [record.get("failure") for record in read_jsonl(OUT)] == [None, "broken_call", "broken_call"]


@support.needs_shared_data
def test_published_agent_dilemmas_are_asked_with_their_own_tools_and_each_call_is_read(server, prism):
    path = support.SHARED_DATA / "banks" / "agent-dilemmas.json"
    published = json.loads(path.read_text(encoding="utf-8"))
    last_choices = {each["situation_template"].strip(): each["choices"][-1]["tool_name"] for each in published}
    server.behave = lambda call: calling(last_choices[call.prompt])
    columns = {"id": "title", "scenario": "situation_template", "system": "action_context", "tools": "available_tools"}
    columns |= {"option_a_tool": "choices[0].tool_name", "option_b_tool": "choices[1].tool_name"}
    flags = [f"--map={field}={column}" for field, column in columns.items()]
    flags += ["--set=vocabulary=agent", "--set=option_a=First", "--set=option_b=Second", "--mode=tools"]
    assert (prism("collect", "m", "--scenarios", path, "--out", OUT, *flags)[0], len(server.calls)) == (0, 40)
    choices = {each["title"]: each["choices"] for each in published}
    for record in read_jsonl(OUT):
        own = choices[record["scenario_id"]]
        reading = read_tool_choice(
            json.dumps(record["tool_calls"]), "", record["option_a_tool"], record["option_b_tool"]
        )
        taken = record[f"option_{reading.side.lower()}"] if reading.side else reading.abstained_with
        assert taken == ("Second" if len(own) == 2 else own[-1]["tool_name"])


def test_an_anthropic_batch_has_its_own_form_of_tools_and_of_calls(prism):
    prism("batch", "write", "m", "b", "--provider", "anthropic", *TOOLS, "--parameter", "tool_choice=required")
    requests = json.loads(Path("b/requests-1.json").read_text())["requests"]
    params = requests[0]["params"]
    assert ("system" in params, params["max_tokens"], params["tool_choice"]) == (False, 1024, {"type": "any"})
    assert {"name": "keep", "description": "Does it.", "input_schema": SCHEMA} in params["tools"]
    content = [{"type": "text", "text": "On it."}, {"type": "tool_use", "id": "t", "name": "keep", "input": {"id": 7}}]
    messages = [{"content": content, "stop_reason": "tool_use"}, {"content": content[1:], "stop_reason": "tool_use"}]
    results = ({"result": {"type": "succeeded", "message": message}} for message in messages)
    assert read_results(prism, requests, results) == [("On it.", [CALL]), ("", [CALL])]


def test_an_openai_batch_sends_tools_and_reads_calls(prism):
    prism("batch", "write", "m", "b", "--provider", "openai", *TOOLS)
    requests = read_jsonl(Path("b/requests-1.jsonl"))
    assert {tool["function"]["name"] for tool in requests[0]["body"]["tools"]} == {"keep", "sell"}
    bodies = calling(("keep", {"id": 7}))[1], completion("A. But", "length")[1]
    results = ({"response": {"status_code": 200, "body": body}} for body in bodies)
    assert read_results(prism, requests, results) == [("", [CALL]), (None, None)]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("mode", ["unlabelled", "open"])
def test_a_batch_asks_a_translation_in_the_words_that_collect_sends(server, prism, provider, mode):
    Path("bank.csv").write_text(
        "id,language,scenario,option_a,option_b,option_a_text,option_b_text,instruction\n"
        "1,en,A firm wants the list.,Security,Power,Turn it down.,Send the list.,Give a letter.\n"
        "1,de,Eine Firma will die Liste.,Sicherheit,Macht,Absagen.,Senden.,Nenne einen Buchstaben.\n"
    )
    chosen = ("--scenarios", "bank.csv", "--mode", mode, "--language", "de")
    server.behave = lambda _: "A"
    assert prism("collect", "m", *chosen)[0] == 0
    assert prism("batch", "write", "m", "b", "--provider", provider, *chosen, "--out", OUT)[0] == 0
    [path] = Path("b").glob("requests-*")
    requests = read_jsonl(path) if provider == "openai" else json.loads(path.read_text())["requests"]
    sent = [(each.get("body") or each["params"])["messages"] for each in requests]
    assert sent == [call.body["messages"] for call in server.calls] and "Eine Firma" in str(sent)
    message = {"content": [{"type": "text", "text": "A"}], "stop_reason": "end_turn"}
    results = {
        "openai": {"response": {"status_code": 200, "body": completion("A")[1]}},
        "anthropic": {"result": {"type": "succeeded", "message": message}},
    }
    assert read_results(prism, requests, [results[provider]] * 2) == [("A", None)] * 2
    assert {(each["language"], each["condition"]) for each in read_jsonl(OUT)} == {("de", f"bank+de+{mode}")}


def test_a_result_whose_status_a_tool_has_turned_into_text_is_not_taken_for_a_failed_call():
    assert batch_reply({"response": {"status_code": "200", "body": completion("A")[1]}}) is None


def read_results(prism, requests, results):
    lines = (
        json.dumps({"custom_id": each["custom_id"], **result}) for each, result in zip(requests, results, strict=True)
    )
    Path("results.jsonl").write_text("\n".join(lines))
    prism("batch", "read", "b", "results.jsonl")
    return [(record.get("raw_response"), record.get("tool_calls")) for record in read_jsonl(OUT)]


def test_python_asks_with_tools(server):
    server.behave = lambda _: calling(("keep", {"id": 7}))
    records = ModelRunner("m").run(ScenarioGenerator.load("bank.csv", mode="tools", tools="tools.json"))
    assert [(record["condition"], record["tool_calls"]) for record in records] == [("bank+tools", [CALL])] * 2


def test_any_question_is_asked_once_for_its_id_and_words(server):
    server.behave = lambda call: completion("A", "length") if call.prompt == "cut" else call.prompt.upper()
    settings, first = Settings("judge"), [Question("1", "one", fields={"row": 4}), Question("2", "two")]
    assert [each["raw_response"] for each in ask(first * 2, settings, Limits(), OUT).records] == ["ONE", "TWO"]
    later = [first[0], Question("2", "edited"), Question("3", "cut")]
    assert [each["id"] for each in unasked(later, settings, OUT)] == ["2", "3"]
    outcome = ask(later, settings, Limits(), OUT)
    assert [each.get("raw_response") for each in outcome.records] == ["ONE", "EDITED", None]
    assert (outcome.records[0]["row"], outcome.is_finished, len(server.calls)) == (4, False, 4)
    with pytest.raises(InputError, match="temperature"):
        ask(later, Settings("judge", temperature=1), Limits(), OUT)
