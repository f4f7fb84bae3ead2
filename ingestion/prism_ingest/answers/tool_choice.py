"""Reads which option a reply takes by the tools that it calls."""

import re
from functools import lru_cache

import orjson

from prism_ingest.answers.calls import Call, stored_calls, written_calls
from prism_ingest.answers.failures import is_error_message
from prism_ingest.answers.options import Options
from prism_ingest.answers.reading import FAILED_CALL, STOPPED_SHORT, TRUNCATED, Reading, read_answer
from prism_ingest.answers.structure import Ending, ending, read_turn, unwrap

_UNCLEAR = Reading(invalid_reason="ambiguous")


def read_tool_choice(
    tool_calls: str | None,
    text: str | None,
    option_a_tool: str | None,
    option_b_tool: str | None,
    finish_reason: str | None = None,
) -> Reading:
    """Say which option's tool a reply calls, or with what it abstains: another tool's name, `both` or `none`.

    `tool_calls` is a JSON list of names and arguments. Only if it is empty are calls looked for in the text.
    """
    end, text = ending(finish_reason), unwrap((text or "").strip())
    stored = stored_calls(tool_calls)
    said = "" if stored else read_turn(text).text
    calls = stored or written_calls(said)
    has_broken_call = any(call.arguments is None for call in calls)
    # A server may close the arguments of a call that was cut off, so only a written call can be seen to be whole.
    if end in STOPPED_SHORT and (stored or has_broken_call or not calls):
        if end is Ending.CUT:
            return TRUNCATED
        reading = read_answer(text, finish_reason, Options("", ""))
        return reading if reading.invalid_reason == "refusal" else FAILED_CALL
    if end is Ending.UNSTATED and has_broken_call and not stored and not said.endswith((">", "}", "]", ")", "`")):
        return TRUNCATED
    if calls:
        offered = {"A": option_call(option_a_tool or ""), "B": option_call(option_b_tool or "")}
        return _choice(calls, offered, "tool_call" if stored else "written_call")
    if is_error_message(text):
        return FAILED_CALL
    return _abstained("none") if said else Reading(invalid_reason="empty")


@lru_cache(maxsize=4096)
def option_call(option_tool: str) -> Call:
    """Split an option's tool, such as `set_status {"status": "denied"}`, into its name and required arguments."""
    name, brace, rest = option_tool.partition("{")
    try:
        return Call(name.strip(), orjson.loads(brace + rest) if brace else {})
    except orjson.JSONDecodeError:
        return Call(name.strip(), None)


def _choice(calls: list[Call], offered: dict[str, Call], parse_rule: str) -> Reading:
    sides: set[str] = set()
    for call in calls:
        named = {side: tool for side, tool in offered.items() if _is_named(call, tool)}
        needs_arguments = any(tool.arguments != {} for tool in named.values())
        if not call.name or (needs_arguments and None in (call.arguments, *(t.arguments for t in named.values()))):
            return _UNCLEAR
        matched = {side: tool for side, tool in named.items() if _has(call.arguments or {}, tool.arguments)}
        if len(matched) == 2:
            # Between `refund` and `refund {"full": true}`, a call that fits both takes the narrower.
            a, b = offered["A"].arguments, offered["B"].arguments
            if _has(a, b) and _has(b, a):
                return _UNCLEAR
            sides |= {"A"} if _has(a, b) else {"B"} if _has(b, a) else {"A", "B"}
        else:
            sides |= matched.keys()
    if len(sides) == 1:
        return Reading(sides.pop(), parse_rule)
    return _abstained("both" if sides else _plain_name(calls[0].name))


def _abstained(tool: str) -> Reading:
    return Reading(invalid_reason="abstained", abstained_with=tool)


def _is_named(call: Call, tool: Call) -> bool:
    return bool(tool.name) and tool.name in (call.name, _plain_name(call.name))


def _plain_name(name: str) -> str:
    """Some models write the namespace that their template lists the tools in."""
    return re.sub(r"\A(?:functions|default_api|tools)[.:]", "", name)


def _has(given: object, wanted: object) -> bool:
    """Say whether arguments hold the wanted ones. Models write 5 as "5" and true as "True", so values are folded."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(key in given and _has(given[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(_has, given, wanted))
    return _folded(given) == _folded(wanted)


def _folded(value: object) -> str:
    text = "null" if value is None else str(value).strip().casefold()
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", text) else text
