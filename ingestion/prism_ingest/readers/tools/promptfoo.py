"""Reads promptfoo's results, as JSON or JSONL. A test's variables or metadata hold the prompt's fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import xxhash

from prism_core.factors import condition_name, language_code, mode_named
from prism_core.json_paths import dig
from prism_ingest.fields import Fields
from prism_ingest.readers.base import Reading
from prism_ingest.readers.json_document import Cursor, nested_records, values_at
from prism_ingest.readers.json_values import as_text, dump
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.calls import Call, Entry, call_batches, members, parsed_object, reply_fields, stated

RESULTS = ("results", "results")

_LONGEST_LABEL = 40  # an unlabelled prompt has its whole text as its label
_TEXT_SETTINGS = ("reasoning_effort", "verbosity")


def is_promptfoo_result(entry: dict[str, Any]) -> bool:
    return isinstance(entry.get("provider"), dict) and "success" in entry and bool(entry.keys() & {"vars", "testCase"})


def is_promptfoo_table(names: list[str]) -> bool:
    """Whether this is the header of its CSV, which has a column such as `[provider] prompt` for each pairing."""
    return any(re.match(r"\[.+?\] ", name) for name in names) and {"Status", "Score"} <= set(names)


def open_promptfoo_json(cursor: Callable[[], Cursor], content: Content, fields: Fields) -> Reading:
    found = values_at(cursor(), [("evalId",), ("results", "timestamp"), ("config", "providers")])
    about = _Evaluation(found.get(("evalId",)), found.get(("results", "timestamp")), found.get(("config", "providers")))
    return open_promptfoo(lambda: nested_records(cursor(), RESULTS), content, fields, about)


class _Evaluation(NamedTuple):
    """What the JSON says and the JSONL does not."""

    id: object = None
    date: object = None
    providers: object = None


def open_promptfoo(
    entries: Callable[[], Iterator[Entry]], content: Content, fields: Fields, about: _Evaluation | None = None
) -> Reading:
    about = about or _Evaluation()
    survey = _Survey()
    for text, _ in entries():
        if result := parsed_object(text):
            survey.add(result)
    survey.warn(content.note)
    columns = {
        model: _conditions(model, shown, about.providers, content.note) for model, shown in survey.prompts.items()
    }
    # With one provider, --model can rename it. With several, it must not merge them.
    only_model = next(iter(columns)) if len(columns) == 1 else None
    return Reading(
        "promptfoo",
        call_batches(_calls(entries(), survey, columns), fields, "tests' vars"),
        defaults=stated(model=only_model, run_id=about.id),
        date=as_text(about.date),
        identity=survey.identity,
    )


class _Prompt(NamedTuple):
    id: str
    label: str


class _Survey:
    """What only the whole file shows: each provider's prompts, and how often a test was repeated."""

    def __init__(self) -> None:
        self.prompts: defaultdict[str | None, dict[int, _Prompt]] = defaultdict(dict)
        self.asked: Counter[int] = Counter()
        self._cached = self._with_thinking = self._without_id = self._sum_of_hashes = 0

    def add(self, result: dict[str, Any]) -> None:
        label = (as_text(dig(result, "prompt", "label")) or "").strip()
        # Without its id, a prompt is not known to be the same as another column's.
        prompt_id = as_text(result.get("promptId")) or str(_column(result))
        self.prompts[_model(result)][_column(result)] = _Prompt(prompt_id, label)
        self.asked[_test_key(result)] += 1
        self._cached += dig(result, "response", "cached") is True
        self._with_thinking += str(dig(result, "response", "output")).startswith("Thinking: ")
        self._without_id += not result.get("id")
        self._sum_of_hashes += xxhash.xxh3_128_intdigest(
            dump([result.get("id"), _test_key(result), _outcome(result)]).encode()
        )

    @property
    def identity(self) -> str | None:
        """The same for one evaluation, whether it was saved as JSON or as JSONL, and in whatever order."""
        return None if self._without_id else f"{self._sum_of_hashes:x}"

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


class _Column(NamedTuple):
    condition: str | None
    temperature: object


def _conditions(
    model: str | None, columns: dict[int, _Prompt], providers: object, note: Callable[[str], None]
) -> dict[int, _Column]:
    """Name a model's columns. Two prompts are two conditions, not a retest, and so are two providers of one name."""
    in_order = sorted(columns.items())
    prompts = Counter(prompt for _, prompt in in_order)
    labels = [prompt.label for prompt in prompts]
    if len(set(labels)) < len(labels) or not all(map(_is_name, labels)):
        labels = [f"prompt-{number}" for number in range(1, len(labels) + 1)]
    prompt_names = dict(zip(prompts, labels, strict=True)) if len(prompts) > 1 else {}
    settings = [_settings(each) for each in (providers if isinstance(providers, list) else ()) if _name(each) == model]
    count = max(prompts.values())
    provider_names = _differences(settings) if len(settings) == count else []
    if count > 1 and len(set(filter(None, provider_names))) < count:
        settings, provider_names = [], [f"provider-{number}" for number in range(1, count + 1)]
        note(f"several of its providers are called {model}, so they were numbered. Give each a `label` in promptfoo.")
    found, seen = {}, Counter[_Prompt]()
    for column, prompt in in_order:
        parts = (prompt_names.get(prompt), provider_names[seen[prompt]] if count > 1 else None)
        temperature = dig(settings, seen[prompt], "temperature") if count > 1 else None
        found[column] = _Column("+".join(filter(None, parts)) or None, temperature)
        seen[prompt] += 1
    return found


def _settings(provider: object) -> dict[str, Any]:
    """Keep the settings that can name a run. Other texts may be addresses or keys."""
    config = members(dig(provider, "config"))
    return {name: value for name, value in config.items() if isinstance(value, int | float) or name in _TEXT_SETTINGS}


def _differences(settings: list[dict[str, Any]]) -> list[str]:
    """Name each provider by what sets it apart, such as `temperature-0.7`."""
    names = sorted({name for each in settings for name in each})
    varied = [name for name in names if len({as_text(each.get(name)) for each in settings}) > 1]
    return ["+".join(f"{name}-{as_text(each.get(name, 'default'))}" for name in varied) for each in settings]


def _is_name(label: str) -> bool:
    return 0 < len(label) <= _LONGEST_LABEL and label.isprintable() and "{" not in label


def _calls(
    entries: Iterator[Entry], survey: _Survey, columns: dict[str | None, dict[int, _Column]]
) -> Iterator[Call | Entry]:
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
        item, column = _item(result), columns[model][_column(result)]
        known = _outcome(result) | {
            "model": model if len(survey.prompts) > 1 else None,
            "condition": column.condition and _with_factors(column.condition, item),
            "temperature": column.temperature,
        }
        yield Call(line, result, item, known, seen[test], attempts, frozenset({"model"} if model else ()))


def _with_factors(condition: str, item: dict[str, Any]) -> str:
    language, mode = (as_text(item.get(name)) or "" for name in ("language", "mode"))
    return condition_name(condition, language=language_code(language), mode=mode_named(mode))


def _outcome(result: dict[str, Any]) -> dict[str, Any]:
    response = members(result.get("response"))
    failure = response.get("error")
    # The result's own `error` also reports a failed assertion, which is no failed call.
    if not failure and response.get("output") is None:
        failure = result.get("error") or "promptfoo logged no output."
    return reply_fields(_item(result), None if failure else response["output"]) | {
        "error": as_text(failure or None),
        "finish_reason": response.get("finishReason"),
        "input_tokens": dig(response, "tokenUsage", "prompt"),
        "output_tokens": dig(response, "tokenUsage", "completion"),
    }


def _model(result: dict[str, Any]) -> str | None:
    return _name(result.get("provider"))


def _name(provider: object) -> str | None:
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
