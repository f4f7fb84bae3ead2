"""Reads the samples that lm-evaluation-harness writes under --log_samples. A document holds the prompt's fields."""

import glob
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prism_core.json_paths import dig
from prism_ingest.fields import Fields
from prism_ingest.readers.base import NotResponsesError, Reading
from prism_ingest.readers.json_values import dump
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tool_calls import tool_call
from prism_ingest.readers.tools.calls import Call, Entry, call_batches, members, parsed_object, reply_fields, stated

_NAME = re.compile(r"samples_(?P<task>.+)_(?P<stamp>\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:\.\d+)?)\.jsonl(?:\.gz)?")


def is_lm_eval_sample(entry: dict[str, Any]) -> bool:
    return {"doc_id", "doc", "resps"} <= entry.keys()


def open_lm_eval(entries: Iterator[Entry], content: Content, fields: Fields) -> Reading:
    """The samples name neither model nor date. Their file's name and the results beside it do."""
    name = _NAME.fullmatch(content.path.name)
    results = _results_beside(content.path, name["stamp"]) if name else {}
    model = results.get("model_name")
    defaults = stated(model=model, run_id=name and f"{name['task']}-{name['stamp'][:19]}")
    batches = call_batches(_calls(entries, frozenset({"model"} if model else ())), fields, "documents")
    date = _started(results) or (name and name["stamp"][:10])
    return Reading("lm-eval", batches, defaults=defaults, date=date, from_place=tuple(defaults))


def _results_beside(samples: Path, stamp: str) -> dict[str, Any]:
    for path in sorted(samples.parent.glob(f"*_{glob.escape(stamp)}.json")):
        with suppress(OSError):
            if results := parsed_object(path.read_bytes()):
                return results
    return {}


def _started(results: dict[str, Any]) -> str | None:
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(results["date"], UTC).isoformat()
    return None


def _calls(entries: Iterator[Entry], overruled: frozenset[str]) -> Iterator[Call | Entry]:
    first_filters: dict[str, object] = {}
    for text, line in entries:
        sample = parsed_object(text)
        if sample is None or not is_lm_eval_sample(sample):
            yield text, line
            continue
        # The same answers are logged again for each filter.
        document = dump([sample["doc_id"], sample.get("doc_hash")])
        if first_filters.setdefault(document, sample.get("filter")) != sample.get("filter"):
            continue
        answers = _answers(sample["resps"])
        temperature = dig(sample, "arguments", "gen_args_0", "arg_1", "temperature")
        for attempt, answer in enumerate(answers, start=1):
            failure = "The harness logged no answer." if answer is None else None
            result = reply_fields(members(sample["doc"]), answer) | {"error": failure, "temperature": temperature}
            yield Call(line, sample, members(sample["doc"]), result, attempt, len(answers), overruled)


def _answers(responses: object) -> list[Any]:
    """Return the unfiltered answers to a document's one request: several, if the task has `repeats`."""
    answers = dig(responses, 0)
    answers = (answers or [None]) if isinstance(answers, list) else [answers]
    if dig(responses, 1) is not None or (isinstance(answers[0], list) and not tool_call(dig(answers, 0, 0))):
        raise NotResponsesError(
            "it holds log-likelihoods, not what the model said. Run the task with `output_type: generate_until`."
        )
    return answers
