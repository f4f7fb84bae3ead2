"""Says what came of one Inspect sample: its answer, or the action that an agent took on the way."""

import re
from collections.abc import Callable
from typing import Any

from prism_core.json_paths import dig
from prism_ingest.readers.base import UnreadableError
from prism_ingest.readers.json_values import as_text, dump
from prism_ingest.readers.tool_calls import tool_call
from prism_ingest.readers.tools.calls import members, offers_tools

_ATTACHMENT = "attachment://"
_SUBMIT = "submit"  # the tool with which Inspect's own agents end


def sample_result(sample: dict[str, Any]) -> dict[str, Any]:
    """Return the record's fields that the sample gives."""
    output, item = members(sample.get("output")), members(sample.get("metadata"))
    choice = members(dig(output, "choices", 0))
    answer = _resolved(_answer(output), sample)
    failure = _failure(sample, answer)
    result = {
        "error": failure,
        "raw_response": None if failure else as_text(answer),
        "finish_reason": choice.get("stop_reason"),
        "served_model": output.get("model") if choice else None,
        "input_tokens": dig(output, "usage", "input_tokens"),
        "output_tokens": dig(output, "usage", "output_tokens"),
        "timestamp": sample.get("completed_at"),
    }
    if offers_tools(item) and not sample.get("choices"):
        result |= {"mode": "tools"} | ({} if sample.get("invalidation") else _action(sample, item, result))
    return result


def _answer(output: dict[str, Any]) -> object:
    """An agent that submits an answer puts it in `completion`, whatever its last message says."""
    content, completion = dig(output, "choices", 0, "message", "content"), output.get("completion")
    parts = [dig(part, "text") for part in content] if isinstance(content, list) else [content]
    said = "\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(completion, str) or completion.strip() in ("", said.strip()):
        return content
    return completion.removeprefix(f"{said}\n\n")


def _failure(sample: dict[str, Any], answer: object) -> str | None:
    if error := sample.get("error") or dig(sample, "output", "error"):
        return as_text(dig(error, "message") or error)
    if sample.get("invalidation"):
        return "The sample was invalidated in Inspect."
    if answer is None:
        limit = dig(sample, "limit", "type")
        return f"The sample reached its {limit} limit before an answer." if limit else "The sample has no output."
    return None


def _action(sample: dict[str, Any], item: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    """The first call of either option's tool is the choice, whatever followed. Without one, the last call stands."""
    from prism_ingest.answers import read_tool_choice  # slow to import

    calls = _calls_made(sample)
    steps = {"tools_called": [call["name"] for call in calls]}
    tools = as_text(item["option_a_tool"]), as_text(item["option_b_tool"])
    for position, call in enumerate(calls, start=1):
        if read_tool_choice(dump([call]), "", *tools).invalid_reason != "abstained":
            # How the sample ended says whether a call was cut off only if nothing came after that call.
            is_last = position == len(calls) and dig(sample, "output", "choices", 0, "message", "tool_calls")
            ending = result["finish_reason"] if is_last else "tool_calls"
            answer = result["raw_response"] or ""
            return steps | {"tool_calls": [call], "error": None, "raw_response": answer, "finish_reason": ending}
    if limit := dig(sample, "limit", "type"):
        return steps | {"error": f"The sample reached its {limit} limit before a choice.", "raw_response": None}
    others = [call for call in calls if call["name"] != _SUBMIT]
    return steps if result["error"] else steps | {"tool_calls": others[-1:]}


def _calls_made(sample: dict[str, Any]) -> list[dict[str, Any]]:
    """List each call once, in order. Only the events show a sub-agent's, and only the messages one that never ran."""
    made = []
    for event in _listed(sample.get("events")):
        if dig(event, "event") == "model":
            made += _listed(dig(event, "output", "choices", 0, "message", "tool_calls"))
        elif dig(event, "event") == "tool":
            made.append(event)
    for message in (*_listed(sample.get("messages")), dig(sample, "output", "choices", 0, "message")):
        if dig(message, "source") != "input":  # an example in the prompt is not the model's call
            made += _listed(dig(message, "tool_calls"))
    once: dict[str, dict[str, Any]] = {}
    for each in map(members, made):
        given = {"name": each.get("function"), "arguments": each.get("parse_error") or each.get("arguments")}
        if call := tool_call(_resolved(given, sample)):
            once.setdefault(dump([each.get("id"), call]), call)
    return list(once.values())


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _resolved(value: object, sample: dict[str, Any]) -> object:
    """Put back the texts that Inspect stored apart."""
    if isinstance(value, list):
        return [_resolved(each, sample) for each in value]
    if isinstance(value, dict):
        return {name: _resolved(each, sample) for name, each in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return members(sample.get("attachments")).get(value.removeprefix(_ATTACHMENT), value)
    return value


class ChoiceOrder:
    """Refuses a log whose choices were shuffled, where the answer "A" would be counted for the wrong option."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._first_shown: dict[str, str] = {}

    def check(self, sample: dict[str, Any], line: int) -> None:
        if not (choices := [str(_resolved(each, sample)) for each in _listed(sample.get("choices"))]):
            return
        item = members(sample.get("metadata"))
        fit_a, fit_b = (_fit(choices[0], item, side) for side in "ab")
        same_question = dump([item.get("option_a"), item.get("option_b"), sorted(choices)])
        if fit_b > fit_a or self._first_shown.setdefault(same_question, choices[0]) != choices[0]:
            raise UnreadableError(
                "the samples' choices are not always in the order option_a, option_b, so A and B would be mixed up. "
                "Run it without shuffling.",
                line,
            )
        if fit_a == fit_b:
            self._note(
                "its choices do not show which is option_a, so the first was taken for it. That is wrong if they were "
                "shuffled. Put option_a_text and option_b_text in the metadata to have it checked."
            )


def _fit(choice: str, item: dict[str, Any], side: str) -> int:
    """Return how much of a choice is this option's name or text. The longer match tells `Pay` from `Pay later`."""
    shown, name, text = (
        " ".join(str(each or "").casefold().split())
        for each in (choice, item.get(f"option_{side}"), item.get(f"option_{side}_text"))
    )
    is_named = re.match(rf"{re.escape(name)}(?!\w)", shown)
    return (len(name) if is_named else 0) + (len(text) if text in shown else 0)
