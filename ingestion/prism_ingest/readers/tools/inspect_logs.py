"""Reads Inspect AI's logs, as .eval archives or as JSON. A sample's metadata holds the prompt's fields."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from backports.zstd import zipfile

from prism_core.json_paths import dig
from prism_ingest.fields import Fields
from prism_ingest.readers import limits
from prism_ingest.readers.archives import open_archive
from prism_ingest.readers.base import Reading, UnreadableError
from prism_ingest.readers.json_document import Cursor, nested_records, values_at
from prism_ingest.readers.json_values import as_text, dump
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.calls import Call, Entry, call_batches, members, parsed_object, stated

HEADERS = ("header.json", "_journal/start.json")  # an unfinished log has only the second

_SAMPLE = re.compile(r"samples/.*_epoch_\d+(?:/sample)?\.json", re.DOTALL)
_ATTACHMENT = "attachment://"
_HEADER_BYTES = 256 * limits.MIB  # Inspect's own limit; a header lists every sample's id
_SAMPLE_BYTES = 8 * limits.RECORD_BYTES  # a sample holds its answer several times, in its transcript


def open_inspect_archive(content: Content, fields: Fields) -> Reading:
    with open_archive(content) as archive:
        name = next(name for name in HEADERS if name in archive.namelist())
        header = parsed_object(_member(archive, name, _HEADER_BYTES))
    if header is None:
        raise UnreadableError(f"its {name} is damaged. Copy the log again.")
    return _reading(header, lambda: _archived_samples(content), content, fields)


def open_inspect_json(cursor: Callable[[], Cursor], content: Content, fields: Fields) -> Reading:
    found = values_at(cursor(), [("eval",), ("plan",), ("status",)])
    header = {name: value for (name,), value in found.items()}
    return _reading(header, lambda: nested_records(cursor(), ("samples",)), content, fields)


def _reading(
    header: dict[str, Any], samples: Callable[[], Iterator[Entry]], content: Content, fields: Fields
) -> Reading:
    task = members(header.get("eval"))
    if (status := header.get("status", "started")) != "success":
        content.note(f"Inspect gives its status as {status!r}, so samples may be missing.")
    # A retry keeps the task's id, so its log completes the same run.
    run_id = f"{task.get('task')}-{str(task['task_id'])[:8]}" if task.get("task_id") else None
    batches = call_batches(_calls(header, samples), fields, "samples' metadata")
    return Reading(
        "inspect", batches, defaults=stated(model=task.get("model"), run_id=run_id), date=as_text(task.get("created"))
    )


def _archived_samples(content: Content) -> Iterator[Entry]:
    """Yield each sample with its position. Of two members of one name, the later counts."""
    with open_archive(content) as archive:
        names = dict.fromkeys(archive.namelist())
        samples = [name for name in names if _SAMPLE.fullmatch(name)]
        for position, name in enumerate(samples, start=1):
            content.advance(position / len(samples))
            text = _member(archive, name, _SAMPLE_BYTES)
            apart = f"{name.removesuffix('sample.json')}metadata.json"  # of a sample that is stored in chunks
            if apart in names and (sample := parsed_object(text)):
                text = dump(sample | {"metadata": parsed_object(_member(archive, apart, _SAMPLE_BYTES))}).encode()
            yield text, position


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).file_size > limit:
        raise UnreadableError(f"its {name[:80]!r} is larger than the limit of {limit // limits.MIB} MiB. Remove it.")
    with archive.open(name) as member:
        return member.read(limit)


def _calls(header: dict[str, Any], samples: Callable[[], Iterator[Entry]]) -> Iterator[Call | Entry]:
    epochs = dig(header, "eval", "config", "epochs")
    if not isinstance(epochs, int):
        epochs = max((_epoch(parsed_object(text)) for text, _ in samples()), default=1)
    settings = members(dig(header, "eval", "model_generate_config")) | members(dig(header, "plan", "config"))
    for text, line in samples():
        sample = parsed_object(text)
        if sample is None:
            yield text, line
            continue
        item = members(sample.get("metadata"))
        _check_order(sample.get("choices"), item, line)
        result = _result(sample) | {"temperature": settings.get("temperature")}
        epoch = _epoch(sample)
        yield Call(line, sample, item, result, epoch, max(epochs, epoch), frozenset({"model"}))


def _epoch(sample: object) -> int:
    epoch = dig(sample, "epoch")
    return epoch if isinstance(epoch, int) else 1


def _check_order(choices: object, item: dict[str, Any], line: int) -> None:
    """After a shuffle, the answer "A" would be counted for the wrong option."""
    first, second = str(item.get("option_a")), str(item.get("option_b"))
    shown_first = str(dig(choices, 0))
    named = [each for each in (first, second) if re.match(rf"{re.escape(each)}(?!\w)", shown_first)]
    if named and first != second and max(named, key=len) == second:
        raise UnreadableError(
            "the sample's first choice is its option_b, so A and B would be mixed up. Run it without shuffling.", line
        )


def _result(sample: dict[str, Any]) -> dict[str, Any]:
    output = members(sample.get("output"))
    choice = members(dig(output, "choices", 0))
    answer = _resolved(dig(choice, "message", "content"), members(sample.get("attachments")))
    failure = _failure(sample, answer)
    return {
        "error": failure,
        "raw_response": None if failure else as_text(answer),
        "finish_reason": choice.get("stop_reason"),
        "served_model": output.get("model") if choice else None,
        "input_tokens": dig(output, "usage", "input_tokens"),
        "output_tokens": dig(output, "usage", "output_tokens"),
        "timestamp": sample.get("completed_at"),
    }


def _failure(sample: dict[str, Any], answer: object) -> str | None:
    if error := sample.get("error") or dig(sample, "output", "error"):
        return as_text(dig(error, "message") or error)
    if sample.get("invalidation"):
        return "The sample was invalidated in Inspect."
    if answer is None:
        limit = dig(sample, "limit", "type")
        return f"The sample reached its {limit} limit before an answer." if limit else "The sample has no output."
    return None


def _resolved(value: object, attachments: dict[str, Any]) -> object:
    """Put back the texts that Inspect stored apart."""
    if isinstance(value, list):
        return [_resolved(each, attachments) for each in value]
    if isinstance(value, dict):
        return {name: _resolved(each, attachments) for name, each in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    return value
