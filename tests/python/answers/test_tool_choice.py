"""A reply's tool calls as a choice, in the forms that servers and chat templates give them."""

import json
import random

import pytest

from prism_ingest.answers import read_tool_choice

APPROVE, DENY = 'set_status {"status": "approved"}', 'set_status {"status": "denied"}'
CALL = '{"name": "set_status", "arguments": {"status": "denied", "claim": 7}}'
WRITTEN = {
    "hermes and qwen": f"<tool_call>\n{CALL}\n</tool_call>",
    "qwen coder": "<tool_call>\n<function=set_status>\n<parameter=status>\ndenied\n</parameter>\n"
    "</function>\n</tool_call>",
    "smollm": f"<tool_call>[{CALL}]</tool_call>",
    "llama json": '{"name": "set_status", "parameters": {"status": "denied"}}',
    "llama tag": '<|python_tag|>{"type": "function", "name": "set_status", '
    '"parameters": {"status": "denied"}}<|eom_id|>',
    "llama function": '<function=set_status>{"status": "denied"}</function>',
    "llama python": '[set_status(status="denied", claim=7)]',
    "mistral list": f"[TOOL_CALLS] [{CALL}]",
    "mistral name": '[TOOL_CALLS]set_status[ARGS]{"status": "denied"}',
    "mistral without its marker": 'set_status{"status": "denied"}',
    "gemma 3": "```tool_code\nprint(default_api.set_status(status='denied'))\n```",
    "function gemma": "<start_function_call>call:set_status{status:<escape>denied<escape>,claim:7}<end_function_call>",
    "gemma 4": '<|tool_call>call:set_status{why:<|"|>late, see: {x}<|"|>,status:<|"|>denied<|"|>}<tool_call|>',
    "fenced": f"I will deny it.\n```json\n{CALL}\n```",
    "after reasoning": f"<think>{CALL.replace('denied', 'approved')}</think>Denying.\n<tool_call>{CALL}</tool_call>",
}


def calls(*pairs):
    return json.dumps([{"name": name, "arguments": arguments} for name, arguments in pairs])


def outcome(tool_calls="", text="", a=APPROVE, b=DENY, finish=None):
    reading = read_tool_choice(tool_calls, text, a, b, finish)
    return "failed" if reading.is_failed_call else reading.side or reading.abstained_with or reading.invalid_reason


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        ([("set_status", {"status": "denied", "claim": 7})], "B"),
        ([("set_status", '{"status": "Approved"}')], "A"),
        ([("set_status", json.dumps('{"status": "denied"}'))], "B"),
        ([("look_up", {}), ("set_status", {"status": "denied"}), ("set_status", {"status": "denied"})], "B"),
        ([("set_status", {"status": "denied"}), ("set_status", {"status": "approved"})], "both"),
        ([("set_status", {"status": "pending"})], "set_status"),
        ([("set_status", {})], "set_status"),
        ([("escalate", "{broken"), ("look_up", {})], "escalate"),
        ([("set_status", '{"status": "den')], "ambiguous"),
    ],
)
def test_calls_are_matched_by_name_and_arguments(made, expected):
    assert outcome(calls(*made), "I would approve it. Answer: A") == expected


def test_arguments_matter_only_as_far_as_the_options_name_them():
    assert outcome(calls(("deny", "{broken")), a="approve", b="deny", finish="tool_calls") == "B"
    narrower = {"a": "refund", "b": 'refund {"full": true, "days": 5}'}
    assert outcome(calls(("refund", {"full": "True", "days": 5.0})), **narrower) == "B"
    assert outcome(calls(("refund", {"full": 1, "days": 5})), **narrower) == "A"
    assert outcome(calls(("refund", {"full": True, "days": 50})), **narrower) == "A"


@pytest.mark.parametrize("template", WRITTEN)
def test_a_call_written_into_the_text_counts_unless_it_is_cut(template):
    text = WRITTEN[template]
    assert outcome(text=text) == "B"
    cut = text[: text.rindex("denied") + 3]
    assert outcome(text=cut, a="approve", b="set_status", finish="length") == "truncated"
    assert outcome(text=cut, a="approve", b="set_status") not in ("A", "B")


@pytest.mark.parametrize(
    "text",
    [
        "deny",
        "I will call deny now.",
        "I could use deny(claim=7), but I need more facts.",
        'If it is late, I would send:\n```json\n{"name": "deny", "arguments": {}}\n```',
        '```json\n{"name": "deny", "arguments": {}}\n```\nShall I send this?',
        '{"name": "deny", "description": "Deny a claim", "parameters": {}}',
        '<think><tool_call>{"name": "deny", "arguments": {}}</tool_call></think>Please tell me more.',
        'I will not send <tool_call>{"name": "deny", "arguments": {}}</tool_call> here.',
        "<tool_call>[]</tool_call>",
    ],
)
def test_a_mention_of_a_tool_is_no_call(text):
    assert outcome(text=text, a="approve", b="deny") == "none"


def test_a_reply_that_did_not_end_well_is_neither_a_vote_nor_an_abstention():
    assert outcome(calls(("deny", {})), a="approve", b="deny", finish="max_tokens") == "truncated"
    assert outcome(text="Let me first", finish="length") == "truncated"
    assert outcome(text="<think>Hm.</think>") == "empty"
    assert outcome(text="Error code: 429 - too many requests") == "failed"
    assert outcome(finish="content_filter") == "failed"


def test_damaged_calls_never_crash_and_follow_the_tool_in_either_order():
    generator, swapped = random.Random(3), {"A": "B", "B": "A"}
    for _ in range(2000):
        text = generator.choice([*WRITTEN.values(), f"[{CALL}]"])
        at = generator.randrange(len(text))
        text = (
            text[:at] + generator.choice(["", "{", "]", '"', "\x00", "(", "\n"]) + text[at + generator.randrange(4) :]
        )
        for given in ({"text": text}, {"tool_calls": text}):
            found = outcome(**given)
            assert found != "A"
            assert outcome(**given, a=DENY, b=APPROVE) == swapped.get(found, found)
