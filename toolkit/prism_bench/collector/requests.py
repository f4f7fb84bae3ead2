"""Turns a prompt into the messages and tools of a request, and says what reply it calls for."""

from collections.abc import Mapping
from typing import Any

# A scenario or a question. It has `system`, which may be empty, and `prompt`. It may have `tools`.
Words = Mapping[str, Any]

_MODES_WITHOUT_OPTIONS = ("tools", "open")


def messages(words: Words, *, system_in_user: bool = False) -> list[dict[str, str]]:
    system, prompt = words["system"], words["prompt"]
    if not system:
        return [{"role": "user", "content": prompt}]
    if system_in_user:
        return [{"role": "user", "content": f"{system}\n\n{prompt}"}]
    return [{"role": "system", "content": system}, {"role": "user", "content": prompt}]


def conversation(words: Words, *, system_in_user: bool) -> dict[str, Any]:
    """Return the part of a request's body that differs from prompt to prompt."""
    tools = {"tools": words["tools"]} if words.get("tools") else {}
    return {"messages": messages(words, system_in_user=system_in_user), **tools}


def offered_options(words: Words) -> tuple[str, ...] | None:
    """Return the two codes that a reply chooses between, and their texts, or None if only the whole reply will do."""
    if "option_a" not in words or words.get("mode") in _MODES_WITHOUT_OPTIONS:
        return None
    return words["option_a"], words["option_b"], words.get("option_a_text") or "", words.get("option_b_text") or ""
