"""Brings the tool calls that providers and evaluation tools log to one shape."""

from contextlib import suppress
from typing import Any

from prism_ingest.readers.json_values import dump, parse

_WRAPPERS = ("function", "functionCall", "function_call", "toolUse")
_NAMES = ("name", "function", "toolName", "tool")
_ARGUMENTS = ("arguments", "args", "input", "parameters")


def read_tool_calls(text: str) -> str:
    """Return a JSON list of `{"name", "arguments"}`. Raise ValueError for anything else, such as a count."""
    given = parse(text)
    calls = [tool_call(each) for each in (given if isinstance(given, list) else [given])]
    if None in calls:
        raise ValueError("which is not a list of tool calls.")
    return dump(calls)


def tool_call(given: object) -> dict[str, Any] | None:
    """Return the call's name and arguments, or None if this is no call. Broken arguments stay as they were sent."""
    if not isinstance(given, dict):
        return None
    call = next((given[key] for key in _WRAPPERS if isinstance(given.get(key), dict)), given)
    name = next((call[key] for key in _NAMES if isinstance(call.get(key), str)), None)
    if name is None:
        return None
    arguments: object = next((call[key] for key in _ARGUMENTS if call.get(key) is not None), {})
    if isinstance(arguments, str):
        with suppress(ValueError):
            parsed = parse(arguments.strip() or "{}")
            arguments = parsed if isinstance(parsed, dict) else arguments
    return {"name": name, "arguments": arguments}
