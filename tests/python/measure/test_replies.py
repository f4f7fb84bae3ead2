"""Only what the model completed is stored as its answer, and every billed call is counted."""

import json
import time
from pathlib import Path

import pytest

from measure.loopback import completion, error, options, read_jsonl
from measure.small_run import KEY, OUT, SMALL
from prism_bench.collector.batch_formats import batch_reply
from prism_bench.collector.replies import read_completion

ALONE = (*SMALL, "--concurrency", 1)
PER_OUTPUT_TOKEN = ("--input-price", 0, "--output-price", 1e6)


def billed(reply, output_tokens, **fields):
    status, body, headers = reply
    usage = None if output_tokens is None else {"prompt_tokens": 250, "completion_tokens": output_tokens}
    return status, {**body, "usage": usage, **fields}, headers


def on_prompt(server, number, reply):
    """Give the prompt of that call this reply, however often it is asked."""
    server.behave = lambda call: (
        reply if call.number >= number and call.body["messages"] == server.calls[number - 1].body["messages"] else None
    )


def failed_calls():
    return [record for record in read_jsonl(OUT) if "raw_response" not in record]


@pytest.mark.parametrize(
    "reply",
    [
        completion("The user wants one code. I would choose A for safety, but let me weigh how the", "length"),
        completion("[THINK]A seems right, although", "length"),
        completion("<seed:think>Answer: B. Wait", "MAX_TOKENS"),
        completion(None, "length", reasoning_content="A"),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_cut_off_reasoning_is_asked_again_under_a_higher_cap(server, prism, reply):
    server.behave = lambda call: reply if call.number % 9 == 1 and call.body["max_tokens"] == 256 else None
    code, _, err = prism("collect", "m", *ALONE)
    assert (code, "--max-tokens 4096" in err) == (3, True)
    assert [record["failure"] for record in failed_calls()] == ["cut_off"] * 5
    assert prism("collect", "m", *ALONE, "--max-tokens", 4096)[0] == 0
    assert len(server.calls) == 50


def test_a_choice_that_was_complete_before_the_cut_is_an_answer(server, prism):
    server.behave = lambda call: completion(f"{options(call.body)[1]}. It matters most becau", "length")
    assert prism("collect", "m", *SMALL)[0] == 0


def test_a_batch_result_is_judged_like_a_live_one():
    def result(text):
        message = {"content": [{"type": "text", "text": text}], "stop_reason": "max_tokens"}
        return batch_reply({"result": {"type": "succeeded", "message": message}}, ("Cost", "Speed"))

    assert result("Cost. It matters becau").text == "Cost. It matters becau"
    assert result("Let me weigh Cost against").failure == "cut_off"


@pytest.mark.parametrize(
    "reply",
    [
        completion("", None),
        completion("", "abort"),
        completion(None, "insufficient_system_resource"),
        completion("A", "abort"),
        completion("", "a_reason_of_tomorrow"),
        billed(completion(""), 0),
        billed(completion(None), None),
        completion([{"type": "audio", "data": "QQ=="}]),
        completion(None, "tool_calls", tool_calls=[{"function": {"arguments": "{}"}}]),
    ],
)
@pytest.mark.parametrize("number", [1, 7])
def test_what_the_model_did_not_complete_is_retried_and_then_a_failed_call(server, prism, reply, number):
    on_prompt(server, number, reply)
    assert prism("collect", "m", *ALONE, "--retries", 3)[0] == 3
    assert (len(server.calls), len(failed_calls())) == (45 + 3, 1)
    server.behave = lambda call: None
    assert prism("collect", "m", *ALONE)[0] == 0
    assert len(server.calls) == 45 + 4


def test_a_prompt_that_is_always_empty_does_not_block_the_finish(server, prism):
    on_prompt(server, 2, completion("", None))
    outputs = [prism("collect", "m", *ALONE, "--retries", 0) for _ in range(3)]
    assert len(server.calls) == 46
    assert "Not finished" in outputs[0][2] and "already finished" in outputs[2][2]


@pytest.mark.parametrize(
    "reply",
    [
        completion([{"type": "output_text", "text": "B"}]),
        completion(["B"]),
        completion([{"type": "reasoning", "text": "A?"}, {"text": "B"}]),
        completion({"type": "text", "text": "B"}),
        completion("B", reasoning_content="A is tempting."),
        completion("", reasoning_content="B"),
        completion(None, reasoning="B"),
    ],
)
def test_an_answer_is_read_in_any_shape(server, prism, reply):
    server.behave = lambda call: reply
    assert prism("collect", "m", *SMALL)[0] == 0
    assert {record["raw_response"] for record in read_jsonl(OUT)} == {"B"}


@pytest.mark.parametrize(
    ("reasoning", "is_answer"),
    [("**Sec**\n", True), ("Final answer: B", True), ("Sec or Uni?", False), ("Hmm.", False)],
)
def test_reasoning_is_the_answer_only_where_it_is_plainly_a_choice(reasoning, is_answer):
    reply = read_completion(completion("", reasoning_content=reasoning)[1], ("Sec", "Uni"))
    assert reply.text == (reasoning if is_answer else None)


def test_text_that_is_only_in_the_reasoning_is_kept_and_stops_the_run_early(server, prism):
    thought = "A protects people, while B is fairer. So probably A."
    server.behave = lambda call: completion("", reasoning_content=thought)
    code, _, err = prism("collect", "m", *ALONE)
    assert (code, "reasoning_content" in err) == (1, True)
    assert [record["unfinished_text"] for record in failed_calls()] == [thought] * 10 == [thought] * len(server.calls)


@pytest.mark.parametrize("number", [1, 7])
@pytest.mark.parametrize(
    "reply",
    [
        completion("I would go with A, as the weap", "content_filter"),
        completion("The answer", "SAFETY"),
        error(403, "Request blocked: prompt injection patterns detected", type="permission_error"),
        error(403, "Blocked by guardrail", metadata={"flagged_input": "The spending limit of the clinic"}),
    ],
)
def test_a_filter_costs_one_prompt_and_the_run_goes_on(server, prism, reply, number):
    on_prompt(server, number, reply)
    code, out, _ = prism("collect", "m", *ALONE)
    assert (code, "44 of 45" in out) == (3, True)
    assert [record["failure"] for record in failed_calls()] == ["filtered"]


def test_a_403_of_unknown_cause_is_about_one_prompt_once_others_are_answered(server, prism):
    on_prompt(server, 7, error(403, "Not allowed by rule 12"))
    assert "44 of 45" in prism("collect", "m", *ALONE)[1]


def test_a_filter_that_lets_nothing_through_stops_the_run_and_gives_up_no_prompt(server, prism):
    server.behave = lambda call: error(403, "Blocked by guardrail") if call.number <= 10 else None
    code, _, err = prism("collect", "m", *ALONE)
    assert (code, len(server.calls), "guardrails" in err) == (1, 10, True)
    assert prism("collect", "m", *ALONE)[0] == 0


def test_a_server_that_streams_unless_told_otherwise_works(server, prism):
    stream = (200, 'data: {"choices": [{"delta": {"content": "A"}}]}\n\ndata: [DONE]\n\n', {})
    server.behave = lambda call: None if call.body.get("stream") is False else stream
    assert prism("collect", "m", *SMALL)[0] == 0
    assert "stream" not in read_jsonl(OUT)[0]["request"]


@pytest.mark.parametrize("status", [200, 503])
def test_the_timeout_ends_a_call_that_is_kept_alive(server, prism, status):
    def whitespace():
        while True:
            time.sleep(0.02)
            yield " "

    server.behave = lambda call: (status, whitespace(), {})
    code, _, err = prism("collect", "m", *SMALL, "--timeout", 0.2, "--retries", 0)
    assert (code, "within the timeout of 0.2 s" in err) == (1, True)


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "You have reached your specified workspace API usage limits. You will regain access on 1 May."),
        error(429, "Paused", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        error(429, "Your account is suspended due to insufficient balance, please recharge"),
        error(429, "Stopped", code="credit_balance_exhausted"),
        error(403, "Budget limit exceeded", metadata={"limit_source": "openrouter_guardrail_budget"}),
        error(422, "Budget has been exceeded! Current cost: 5.1", type="budget_exceeded"),
    ],
)
def test_a_spending_limit_stops_at_once_and_loses_no_prompt(server, prism, reply):
    server.behave = lambda call: reply if call.number in (6, 7, 8) else None
    for calls in (6, 7, 8):
        code, _, err = prism("collect", "m", *ALONE)
        assert (code, len(server.calls), "raise the limit" in err) == (1, calls, True)
    assert prism("collect", "m", *ALONE)[0] == 0
    assert len(read_jsonl(OUT)) == 45


@pytest.mark.parametrize(
    "reply",
    [
        error(402, "In-flight budget exhausted", {"Retry-After": "0.3"}),
        error(429, "Usage limit of 60 requests per minute reached", {"Retry-After": "0.3"}),
    ],
)
def test_a_limit_that_names_a_short_wait_is_waited_out(server, prism, reply):
    server.behave = lambda call: reply if call.number == 3 else None
    assert prism("collect", "m", *ALONE)[0] == 0
    assert server.calls[3].at - server.calls[2].at >= 0.3


@pytest.mark.parametrize("failure", [completion("", "abort"), (200, {"error": {"message": "Upstream died"}}, {})])
def test_billed_tries_count_against_the_budget_in_every_sitting(server, prism, failure):
    server.behave = lambda call: billed(failure if call.number % 3 else completion("A"), 4)
    for _ in range(2):
        code, out, _ = prism("collect", "m", *SMALL, *PER_OUTPUT_TOKEN, "--max-tokens", 4, "--budget", 100)
        assert (code, len(server.calls)) == (1, 25)
        assert "cost about 100." in out and "includes 17 tries that failed" in out


def test_a_server_that_ignores_the_cap_is_stopped_within_one_round_of_calls(server, prism):
    server.behave = lambda call: billed(completion("A"), 2 if call.number <= 5 else 50)
    priced = (*PER_OUTPUT_TOKEN, "--max-tokens", 4, "--budget", 100)
    code, out, _ = prism("collect", "m", *SMALL, "--concurrency", 4, *priced)
    assert code == 1 and 5 < len(server.calls) <= 5 + 4
    assert f"cost about {10 + 50 * (len(server.calls) - 5)}." in out and "ignored the token cap of 4" in out


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_a_cost_without_usage_is_called_assumed(server, prism, usage):
    server.behave = lambda call: billed(completion("A"), None, usage=usage) if call.number > 5 else None
    out = prism("collect", "m", *SMALL, *PER_OUTPUT_TOKEN, "--max-tokens", 4)[1]
    assert "cost about 170." in out and "no usage for 40 calls, so their cost is assumed" in out


def test_each_answer_names_who_served_it(server, prism):
    def from_two_hosts(call):
        host = "North" if call.number <= 30 else "South"
        return billed(completion("A"), 2, provider=host, system_fingerprint=f"fp_{host}")

    server.behave = from_two_hosts
    out = prism("collect", "m", *ALONE)[1]
    served = [(record["served_by"], record["system_fingerprint"]) for record in read_jsonl(OUT)]
    assert served == [("North", "fp_North")] * 30 + [("South", "fp_South")] * 15
    assert "mixes several hosts" in out and "mixes several fingerprints" in out


@pytest.fixture
def openai_variables(server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer gateway-private\nX-Team: team-private")
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)


@pytest.mark.parametrize("other", [("--provider", "anthropic"), ("--api-key-env", "ANTHROPIC_API_KEY")])
def test_openais_headers_reach_no_other_provider(server, prism, openai_variables, other):
    assert prism("collect", "m", *SMALL, "--base-url", server.url, *other)[0] == 0
    assert server.calls[0].headers.get_all("Authorization") == [f"Bearer {KEY}"]
    assert "private" not in str(server.calls[0].headers)


def test_openais_headers_reach_openais_own_endpoint_and_are_never_shown(server, prism, openai_variables):
    server.behave = lambda call: error(401, "gateway-private is wrong")
    assert "private" not in prism("collect", "m", *SMALL)[2]
    names = ("OpenAI-Organization", "OpenAI-Project", "X-Team", "Authorization")
    sent = [server.calls[0].headers[name] for name in names]
    assert sent == ["org-private", "proj-private", "team-private", "Bearer gateway-private"]


def test_reasoning_effort_is_warned_of_live_and_translated_in_an_anthropic_batch(server, prism, openai_variables):
    anthropic = ("--provider", "anthropic", "--parameter", "reasoning_effort=low", *SMALL[:6])
    assert "ignores reasoning_effort" in prism("collect", "m", *anthropic, "--base-url", server.url)[2]
    assert prism("batch", "write", "other", "batch", *anthropic)[0] == 0
    params = json.loads(Path("batch/requests-1.json").read_text())["requests"][0]["params"]
    assert params["output_config"] == {"effort": "low"} and "reasoning_effort" not in params


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({"order": ["North"]}, {"order": ["North"], "require_parameters": True}),
        ({"require_parameters": False}, {"require_parameters": False}),
    ],
)
def test_openrouter_is_told_to_use_only_hosts_that_take_the_settings(server, prism, monkeypatch, given, sent):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    openrouter = ("--provider", "openrouter", "--base-url", server.url)
    prism("collect", "m", *SMALL, *openrouter, "--parameter", f"provider={json.dumps(given)}")
    assert server.calls[0].body["provider"] == sent
    assert read_jsonl(OUT)[0]["request"]["provider"] == given


def test_an_azure_address_with_an_api_version_is_pointed_to_the_one_that_works(server, prism):
    code, _, err = prism("collect", "m", *SMALL, "--base-url", f"{server.url}/deployments/m?api-version=2024-10-21")
    assert (code, server.calls, "/openai/v1" in err) == (2, [], True)
