"""What the tools' logs share: a dataset item that holds the prompt's fields, and the call that was made for it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from prism_core.factors import mode_named
from prism_core.json_paths import without_nulls
from prism_ingest.fields import ANSWER_FIELDS, PROMPT_FIELDS, Fields
from prism_ingest.readers.base import Batch, NotResponsesError, UnreadableError
from prism_ingest.readers.json_document import in_pieces
from prism_ingest.readers.json_records import decode
from prism_ingest.readers.json_values import as_text, dump, parse
from prism_ingest.readers.tool_calls import tool_call
from prism_ingest.values import read_whole_number

Entry = tuple[bytes, int]  # the JSON text of one logged sample, and its line

# A dataset that was made from earlier responses still holds these. They say nothing of the logged call.
_OF_THE_CALL = ANSWER_FIELDS | {
    *("error", "valid", "confidence", "finish_reason", "timestamp"),
    *("served_model", "temperature", "input_tokens", "output_tokens", "tool_calls"),
}
_ITEMS_SEARCHED = 100


@dataclass(frozen=True)
class Call:
    line: int
    logged: Mapping[str, Any]
    """The tool's own entry, which --map can still reach into."""
    item: Mapping[str, Any]
    result: Mapping[str, Any]
    """The record's fields that the tool knows."""
    attempt: int = 1
    attempts: int = 1
    """How often the tool asked each item."""
    overruled: frozenset[str] = field(default_factory=frozenset)
    """Further fields that the item may not set."""


def members(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def parsed_object(text: bytes | str) -> dict[str, Any] | None:
    with suppress(ValueError):
        value = parse(text.removeprefix(b"\xef\xbb\xbf") if isinstance(text, bytes) else text)
        return value if isinstance(value, dict) else None
    return None


def offers_tools(item: Mapping[str, Any]) -> bool:
    """Whether the choice is a call: the item names both options' tools, and no other mode."""
    is_other_mode = mode_named(as_text(item.get("mode")) or "") not in (None, "tools")
    return bool(item.get("option_a_tool") and item.get("option_b_tool")) and not is_other_mode


def reply_fields(item: Mapping[str, Any], reply: object) -> dict[str, Any]:
    """Return what a record keeps of a reply, which may be a text, a list of calls or a whole message."""
    if not offers_tools(item):
        return {"raw_response": as_text(reply)}
    message = reply if isinstance(reply, dict) and "tool_calls" in reply else {"tool_calls": reply}
    listed = message["tool_calls"] if isinstance(message["tool_calls"], list) else [message["tool_calls"]]
    if calls := [call for each in listed if (call := tool_call(each))]:
        return {"mode": "tools", "tool_calls": calls, "raw_response": as_text(message.get("content")) or ""}
    return {"mode": "tools", "raw_response": as_text(message.get("content", reply))}


def stated(**values: object) -> dict[str, str]:
    return {name: text for name, value in values.items() if (text := (as_text(value) or "").strip())}


def call_batches(calls: Iterator[Call | Entry], fields: Fields, item_name: str) -> Iterator[Batch]:
    """Turn calls into batches. An entry that could not be parsed goes on as it is, to be rejected with its cause."""
    first = list(islice(calls, _ITEMS_SEARCHED))
    _check_items([each for each in first if isinstance(each, Call)], fields, item_name)
    texts = (
        (dump(_record(each, fields)).encode(), each.line) if isinstance(each, Call) else each
        for each in chain(first, calls)
    )
    yield from decode(in_pieces(texts), fields)


def _check_items(calls: Iterable[Call], fields: Fields, item_name: str) -> None:
    """Tell a log of some other task from ours, so that a folder of both can be loaded."""
    names = {name for call in calls for name in _record(call, fields)}
    if names and not any(PROMPT_FIELDS & fields.fed_by(name) for name in names):
        raise NotResponsesError(
            f"its {item_name} name no option_a and option_b. Put the fields that `prism scenarios` prints there, "
            "or name yours with --map FIELD=NAME."
        )


def _record(call: Call, fields: Fields) -> dict[str, Any]:
    known = {name: value for name, value in call.result.items() if value is not None}
    record = {name: value for name, value in call.logged.items() if fields.mapped_from(name)}
    repeat = None
    for name, value in call.item.items():
        own = fields.own_field(name)
        if own == "repeat" and call.attempts > 1:
            repeat = value
        elif own not in _OF_THE_CALL and own not in call.overruled and own not in known:
            record[name] = without_nulls(value)
    if call.attempts > 1:
        record["repeat"] = _repeat(repeat, call)
    return record | known


def _repeat(given: object, call: Call) -> object:
    """Give each attempt a number of its own, also where the dataset has retests that it numbers itself."""
    try:
        number = read_whole_number(as_text(given) or "1")
    except ValueError:
        return given  # rejected later, like any other bad value
    if number == 0:
        raise UnreadableError("its items count `repeat` from 0, and each was asked again. Count from 1.", call.line)
    return (number - 1) * call.attempts + call.attempt
