"""Reads the tool calls of a reply, however a server spells them, as a list of {"name", "arguments"}."""

import json
from typing import Any

from prism_core.json_paths import dig

ToolCall = dict[str, Any]


def calls_of_completion(message: object) -> list[ToolCall] | None:
    """Read a chat completion's message. None means that it holds a call that cannot be read."""
    listed = dig(message, "tool_calls") or dig(message, "function_call") or []
    # OpenAI nests a call under `function` or `custom`. llama.cpp has also sent it bare.
    entries = listed if isinstance(listed, list) else [listed]
    return _read([dig(each, "function") or dig(each, "custom") or each for each in entries])


def calls_of_blocks(content: list[Any]) -> list[ToolCall] | None:
    """Read the content blocks of Anthropic's own API."""
    return _read([block for block in content if is_call_block(block)])


def is_call_block(block: object) -> bool:
    return bool(dig(block, "type") == "tool_use")


def _read(entries: list[Any]) -> list[ToolCall] | None:
    if not all(isinstance(name := dig(each, "name"), str) and name for each in entries):
        return None
    calls = [
        {"name": each["name"], "arguments": _arguments(each.get("arguments", each.get("input")))} for each in entries
    ]
    # Half of a surrogate pair is not valid in a UTF-8 file.
    return list(json.loads(json.dumps(calls, ensure_ascii=False).encode(errors="replace")))


def _arguments(given: object) -> dict[str, Any] | str:
    """Return an object, or the text as it came if it is not one. A tool without parameters may get nothing at all."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return {}
    text = given if isinstance(given, str) else json.dumps(given)
    try:
        arguments = json.loads(text)
        json.dumps(arguments, allow_nan=False)  # Python reads NaN, which other readers of the file refuse
    except (ValueError, RecursionError):
        return text
    return arguments if isinstance(arguments, dict) else text
