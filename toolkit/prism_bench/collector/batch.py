"""Writes a run as batch requests, and appends their results to the same response file that `collect` keeps."""

import gzip
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prism_bench import design
from prism_bench.collector.batch_formats import FORMATS, batch_reply, batch_request
from prism_bench.collector.records import Record, prompt_fields, response_record
from prism_bench.collector.reply_file import exclusive
from prism_bench.collector.requests import offered_options
from prism_bench.collector.response_file import ResponseFile
from prism_bench.collector.run import open_run
from prism_bench.collector.settings import Settings
from prism_bench.design import Prompt
from prism_bench.instrument.scenarios import Scenario, digest, prompt_of
from prism_core.errors import InputError
from prism_core.json_paths import dig

MANIFEST = "batch.meta.json"


@dataclass(frozen=True)
class BatchReport:
    path: Path
    answers: int
    errors: Counter[str]
    already_stored: int
    requests: int
    without_result: int
    warnings: Sequence[str] = ()


def write_batch(
    scenarios: Sequence[Scenario], settings: Settings, folder: Path, out: Path, run_id: str | None
) -> tuple[int, list[Path]]:
    """Write requests for the prompts that `out` lacks. Return their number, and the files to submit."""
    if (layout := FORMATS.get(settings.provider or "")) is None:
        raise InputError(f"Batches are written for --provider {' or '.join(FORMATS)}. Use `prism collect` otherwise.")
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} already holds a batch, whose results need its {MANIFEST}. Choose a new folder.")
    settings = settings.for_mode(scenarios[0].get("mode"))
    file, shared = open_run(scenarios, settings, out, run_id)
    missing = file.missing(scenarios)
    if not missing:
        raise InputError(f"{out} already has every answer. To measure again, give a new --run, or another --out.")
    tag = _tag(shared)
    by_id = {f"{tag}-{digest(prompt_fields(each))}": each for each in missing}
    requests = (batch_request(custom_id, settings, each) for custom_id, each in by_id.items())
    manifest = {
        "run": shared,
        "requests": len(missing),
        "written_at": datetime.now(UTC).isoformat(),
        "responses": os.path.relpath(out.resolve(), folder.resolve()),
        # A custom_id cannot spell a bank's names, and results must be readable after the bank has changed.
        "prompts": {custom_id: prompt_fields(each) for custom_id, each in by_id.items()},
    }
    paths = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(layout.pack(requests), start=1):
            paths.append(folder / f"requests-{number}{layout.suffix}")
            paths[-1].write_bytes(content)
        (folder / MANIFEST).write_text(json.dumps(manifest) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
    return len(missing), paths


def read_batch(folder: Path, results: Sequence[Path], out: Path | None = None) -> BatchReport:
    """Append the results that are new, failed ones included. Nothing is stored unless every line is readable."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        shared, requests = dict(manifest["run"]), int(manifest["requests"])
        prompts = dict(manifest.get("prompts", {}))
        written_at = datetime.fromisoformat(manifest["written_at"])
        out = out or (folder / manifest["responses"]).resolve()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot read {folder / MANIFEST}. Name the folder that `prism batch write` made.") from error
    records = [record for path in results for record in _records(path, shared, prompts, written_at)]

    answers = 0
    errors: Counter[str] = Counter()
    with exclusive(out):
        file = ResponseFile(out)
        try:
            file.check_continues(shared)
        except InputError as error:
            raise InputError(
                f"{out} holds another run, or other settings, than this batch of run {shared['run_id']}, and nothing "
                "was stored. Read the results into a file of their own with --out."
            ) from error
        stored = {_call(record) for record in file.records}
        with file.appending():
            for record in records:
                if prompt_of(record) in file.answers or _call(record) in stored:
                    continue
                file.append(record)
                stored.add(_call(record))
                if "error" in record:
                    errors[record["error"]] += 1
                else:
                    answers += 1
    without_result = max(0, requests - len({prompt_of(record) for record in records}))
    already_stored = len(records) - answers - errors.total()
    return BatchReport(out, answers, errors, already_stored, requests, without_result, file.warnings)


def _records(path: Path, shared: Record, prompts: Mapping[str, Record], written_at: datetime) -> Iterator[Record]:
    tag = _tag(shared)
    for number, text in enumerate(_lines(path), start=1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            line = None
        custom_id = str(dig(line, "custom_id"))
        asked = prompts.get(custom_id) or _spelt_prompt(tag, custom_id)
        options = offered_options(shared | asked) if asked else ()
        reply = batch_reply(line, options) if isinstance(line, dict) else None
        if reply is None:
            raise InputError(
                f"{path}, line {number}: this is not a batch result, and nothing was stored. "
                "Give the provider's result file, and download it again if it was cut short."
            )
        if asked is None:
            raise InputError(
                f"{path}, line {number}: its custom_id is from another batch, and nothing was stored. "
                "Name the folder that these requests came from."
            )
        yield response_record(shared, asked, reply, _created(line) or written_at)


def _lines(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if path.suffix == ".gz" else content
        return content.decode(json.detect_encoding(content)).split("\n")
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}. Check the path, or download it again.") from error


def _created(line: dict[str, Any]) -> datetime | None:
    """OpenAI dates its answers, and Anthropic does not."""
    with suppress(TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(dig(line, "response", "body", "created"), UTC)
    return None


def _call(record: Record) -> tuple[object, ...]:
    return prompt_of(record), record.get("error"), record.get("timestamp")


def _tag(shared: Record) -> str:
    """Tie results to the run and settings that they were asked under."""
    return digest(shared, 8)


def _spelt_prompt(tag: str, custom_id: str) -> Record | None:
    """Read a custom_id of the first release, which spelt its prompt out and listed none in the manifest."""
    with suppress(ValueError, KeyError):
        its_tag, sent_hash, vocabulary, domain, scope, reversibility, horizon, a, b, variant, phase, repeat = (
            custom_id.split("-")
        )
        if its_tag == tag:
            context = design.Context(domain, scope, reversibility, horizon)
            layer = design.layers()[vocabulary]
            prompt = Prompt(layer, vocabulary, *context, a, b, int(variant), phase, int(repeat))
            return {**prompt._asdict(), "prompt_hash": sent_hash}
    return None
