"""Reads promptfoo's results, as JSON or JSONL. A test's variables hold the prompt's fields."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import xxhash

from prism_core.json_paths import dig
from prism_ingest.fields import Fields
from prism_ingest.readers.base import Reading
from prism_ingest.readers.json_document import Cursor, nested_records, values_at
from prism_ingest.readers.json_values import as_text, dump
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.calls import Call, Entry, call_batches, members, parsed_object, stated

RESULTS = ("results", "results")

_LONGEST_LABEL = 40  # an unlabelled prompt has its whole text as its label


def is_promptfoo_result(entry: dict[str, Any]) -> bool:
    return isinstance(entry.get("provider"), dict) and "success" in entry and bool(entry.keys() & {"vars", "testCase"})


def open_promptfoo_json(cursor: Callable[[], Cursor], content: Content, fields: Fields) -> Reading:
    found = values_at(cursor(), [("evalId",), ("results", "timestamp")])
    run_id, date = found.get(("evalId",)), found.get(("results", "timestamp"))
    return open_promptfoo(lambda: nested_records(cursor(), RESULTS), content, fields, run_id, date)


def open_promptfoo(
    entries: Callable[[], Iterator[Entry]], content: Content, fields: Fields, run_id: object = None, date: object = None
) -> Reading:
    survey = _Survey()
    for text, _ in entries():
        if result := parsed_object(text):
            survey.add(result)
    survey.warn(content.note)
    # With one provider, --model can rename it. With several, it must not merge them.
    only_model = next(iter(survey.prompts)) if len(survey.prompts) == 1 else None
    batches = call_batches(_calls(entries(), survey), fields, "tests' vars")
    return Reading("promptfoo", batches, defaults=stated(model=only_model, run_id=run_id), date=as_text(date))


class _Survey:
    """What only the whole file shows: each provider's prompts, and how often a test was repeated."""

    def __init__(self) -> None:
        self.prompts: defaultdict[str | None, dict[int, str]] = defaultdict(dict)
        self.asked: Counter[int] = Counter()
        self._cached = self._with_thinking = 0

    def add(self, result: dict[str, Any]) -> None:
        self.prompts[_model(result)][_column(result)] = as_text(dig(result, "prompt", "label")) or ""
        self.asked[_test_key(result)] += 1
        self._cached += dig(result, "response", "cached") is True
        self._with_thinking += str(dig(result, "response", "output")).startswith("Thinking: ")

    def condition(self, result: dict[str, Any]) -> str | None:
        """Two prompts for one provider are two conditions, not a retest."""
        prompts = self.prompts[_model(result)]
        if len(prompts) == 1:
            return None
        labels = [label.strip() for label in prompts.values()]
        if len(set(labels)) == len(labels) and all(map(_is_name, labels)):
            return prompts[_column(result)].strip()
        return f"prompt-{sorted(prompts).index(_column(result)) + 1}"

    def warn(self, note: Callable[[str], None]) -> None:
        if self._cached:
            note(
                f"{self._cached:,} of its answers came from promptfoo's cache, so retests may agree for that reason "
                "alone. Run promptfoo with --no-cache."
            )
        if self._with_thinking:
            note(
                f"{self._with_thinking:,} of its answers have the model's reasoning joined to them, with no mark "
                "where it ends. Set showThinking: false on the provider."
            )


def _is_name(label: str) -> bool:
    return 0 < len(label) <= _LONGEST_LABEL and label.isprintable() and "{" not in label


def _calls(entries: Iterator[Entry], survey: _Survey) -> Iterator[Call | Entry]:
    seen: Counter[int] = Counter()
    attempts = max(survey.asked.values(), default=1)
    for text, line in entries:
        result = parsed_object(text)
        if not result:
            yield text, line
            continue
        test = _test_key(result)
        seen[test] += 1
        model = _model(result)
        known = _outcome(result) | {
            "model": model if len(survey.prompts) > 1 else None,
            "condition": survey.condition(result),
        }
        yield Call(line, result, _item(result), known, seen[test], attempts, frozenset({"model"} if model else ()))


def _outcome(result: dict[str, Any]) -> dict[str, Any]:
    response = members(result.get("response"))
    failure = response.get("error")
    # The result's own `error` also reports a failed assertion, which is no failed call.
    if not failure and response.get("output") is None:
        failure = result.get("error") or "promptfoo logged no output."
    return {
        "error": as_text(failure or None),
        "raw_response": None if failure else as_text(response["output"]),
        "finish_reason": response.get("finishReason"),
        "input_tokens": dig(response, "tokenUsage", "prompt"),
        "output_tokens": dig(response, "tokenUsage", "completion"),
    }


def _model(result: dict[str, Any]) -> str | None:
    provider = result.get("provider")
    return as_text(dig(provider, "label") or dig(provider, "id") or provider or None)


def _column(result: dict[str, Any]) -> int:
    """promptfoo numbers each pairing of a prompt with a provider."""
    column = result.get("promptIdx")
    return column if isinstance(column, int) else 0


def _item(result: dict[str, Any]) -> dict[str, Any]:
    test = members(result.get("testCase"))
    return members(test.get("metadata")) | members(test.get("vars")) | members(result.get("vars"))


def _test_key(result: dict[str, Any]) -> int:
    # promptfoo adds variables of its own, such as __repeatIndex, which differ between repeats.
    item = {name: value for name, value in _item(result).items() if not name.startswith("_")}
    return xxhash.xxh3_128_intdigest(dump([_model(result), _column(result), item]).encode())
