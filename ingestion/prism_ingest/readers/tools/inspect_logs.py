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
from prism_ingest.readers.json_values import as_text, dump, parse
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.calls import Call, Entry, call_batches, members, offers_tools, parsed_object, stated
from prism_ingest.readers.tools.inspect_samples import ChoiceOrder, sample_result

HEADERS = ("header.json", "_journal/start.json")  # an unfinished log has only the second

_SAMPLE = re.compile(r"samples/.*_epoch_\d+(?:/sample)?\.json", re.DOTALL)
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
    batches = call_batches(_calls(header, samples, ChoiceOrder(content.note)), fields, "samples' metadata")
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
                sample["metadata"] = parsed_object(_member(archive, apart, _SAMPLE_BYTES))
                if offers_tools(members(sample["metadata"])):
                    sample |= _transcript(archive, name.removesuffix("sample.json"))
                text = dump(sample).encode()
            yield text, position


def _transcript(archive: zipfile.ZipFile, folder: str) -> dict[str, Any]:
    """Join the chunks of a long sample. Each is named by the position of its first entry."""

    def joined(kind: str) -> list[Any]:
        pattern = re.compile(rf"{re.escape(folder)}{kind}/(\d+)\.json")
        chunks = {int(found[1]): found[0] for found in map(pattern.fullmatch, archive.namelist()) if found}
        parts = (parse(_member(archive, chunks[start], _SAMPLE_BYTES)) for start in sorted(chunks))
        return [entry for part in parts if isinstance(part, list) for entry in part]

    attachments = {str(position): text for position, text in enumerate(joined("attachments"))}
    return {"events": joined("events"), "messages": joined("messages"), "attachments": attachments}


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).file_size > limit:
        raise UnreadableError(f"its {name[:80]!r} is larger than the limit of {limit // limits.MIB} MiB. Remove it.")
    with archive.open(name) as member:
        return member.read(limit)


def _calls(
    header: dict[str, Any], samples: Callable[[], Iterator[Entry]], order: ChoiceOrder
) -> Iterator[Call | Entry]:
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
        order.check(sample, line)
        result = sample_result(sample) | {"temperature": settings.get("temperature")}
        epoch = _epoch(sample)
        yield Call(line, sample, item, result, epoch, max(epochs, epoch), frozenset({"model"}))


def _epoch(sample: object) -> int:
    epoch = dig(sample, "epoch")
    return epoch if isinstance(epoch, int) else 1
