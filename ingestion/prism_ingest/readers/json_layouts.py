"""Tells the JSON layouts apart, the benchmark authors' two among them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from prism_ingest.fields import PROMPT_FIELDS, Fields, name_key
from prism_ingest.readers import limits
from prism_ingest.readers.base import Reading, UnreadableError
from prism_ingest.readers.json_document import Cursor, in_pieces, nested_records, top_level_records
from prism_ingest.readers.json_lines import split_lines
from prism_ingest.readers.json_records import decode
from prism_ingest.readers.json_values import COMMENT, as_text, parse
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.detect import Pieces, open_tool_document, open_tool_records

ARCHIVE = "aio-archive"

_RAW_MAPPING = {"scenario_id": "id", "response_code": "choice", "raw_response": "raw"}
_ARCHIVE_MAPPING = {"scenario_id": "id", "response_code": "parsed_result.choice"}

_PREAMBLE = re.compile(rf"(?:[\s\ufeff]++|{COMMENT})*+")
_OPENING = re.compile(r'\{\s*+(?:["}/\']|\Z)|\[\s*+(?:[\[\]{/\d"]|null|\Z)')


def open_json(content: Content, head: str, fields: Fields, folder: str | None) -> Reading | None:
    """Open the file if its first characters, `head`, are JSON of any layout."""
    preamble = _PREAMBLE.match(head)
    body = head[preamble.end() if preamble else 0 :]
    lines = [line for line in islice(re.split(r"[\r\n]+", body, maxsplit=50), 50) if line.strip()]
    whole_records = sum(line.startswith("{") and isinstance(_parsed(line), dict) for line in lines)
    if not _OPENING.match(body):
        # The first lines may be torn, or a title.
        is_jsonl = whole_records and whole_records >= len(lines) / 2
        return _json_lines(content, head, fields) if is_jsonl else None
    if whole_records and len(lines) > 1 and not _opens_document(lines):
        return _json_lines(content, head, fields)
    if body.startswith("{"):
        if log := open_tool_document(lambda: Cursor(_text(content, head)), head, content, fields):
            return log
        if wrapper := _find_wrapper(Cursor(_text(content, head)), fields):
            return _wrapped(content, head, fields, wrapper, folder)
        if len(lines) == 1 or all(line.startswith("{") for line in lines):
            return _json_lines(content, head, fields)
    return _records("json", lambda: in_pieces(top_level_records(Cursor(_text(content, head)))), content, head, fields)


def _parsed(text: str | bytes) -> object:
    with suppress(ValueError):
        return parse(text)
    return None


def _opens_document(lines: list[str]) -> bool:
    first = lines[0].strip()
    if _parsed(first) is not None:
        return False
    has_commas_between = any(line.rstrip().endswith(("},", "[")) for line in lines[1:])
    return first == "{" or first.startswith("[") or first.endswith("[") or has_commas_between


def _text(content: Content, head: str) -> Iterator[bytes]:
    if "\r" in head.rstrip("\r") and "\n" not in head.rstrip("\n"):  # lines end as on the classic Mac
        return (block.replace(b"\r", b"\n") for block in content.text())
    return content.text()


def _json_lines(content: Content, head: str, fields: Fields) -> Reading:
    return _records("jsonl", lambda: split_lines(_text(content, head)), content, head, fields)


def _records(layout: str, pieces: Pieces, content: Content, head: str, fields: Fields) -> Reading:
    return open_tool_records(pieces, head, content, fields) or Reading(layout, decode(pieces(), fields))


@dataclass
class _Wrapper:
    container: str | None = None
    record_names: set[str] = field(default_factory=set)
    meta: dict[str, Any] = field(default_factory=dict)


def _find_wrapper(cursor: Cursor, fields: Fields) -> _Wrapper | None:
    """Read through the first object, whose `meta` may come last. Return None if it is itself a record."""
    wrapper = _Wrapper()
    cursor.peek()
    try:
        for name in cursor.names():
            key = name_key(name)
            is_container = key in fields.containers and cursor.peek() == "[" and not fields.wants(name)
            if wrapper.container is None and is_container:
                wrapper.container = name
                for position, (text, _) in enumerate(cursor.elements()):
                    if position < 100 and isinstance(record := _parsed(text), dict):
                        wrapper.record_names.update(map(name_key, islice(record, limits.COLUMNS)))
            elif cursor.peek() == "[":
                cursor.skip()
            elif PROMPT_FIELDS.intersection(fields.fed_by(name)):
                return None
            elif key in ("meta", "metadata"):
                if isinstance(meta := _parsed(cursor.take()), dict):
                    wrapper.meta |= {name_key(each): value for each, value in meta.items()}
            elif key in ("model", "runid", "date"):
                wrapper.meta.setdefault(key, cursor.value())
            else:
                cursor.take()
    except UnreadableError:
        if wrapper.container:
            raise
    return wrapper if wrapper.container else None


def _wrapped(content: Content, head: str, fields: Fields, wrapper: _Wrapper, folder: str | None) -> Reading:
    meta = {name: (as_text(value) or "").strip() or None for name, value in wrapper.meta.items()}
    defaults = {"model": meta.get("model"), "run_id": meta.get("runid") or meta.get("date"), "layer": meta.get("layer")}
    layout, mapping = "json", {}
    if {"id", "parsedresult"} <= wrapper.record_names:
        layout, mapping = ARCHIVE, _ARCHIVE_MAPPING
        defaults |= {"model": defaults["model"] or folder, "layer": defaults["layer"] or "V", "phase": "main"}
    elif "id" in wrapper.record_names and wrapper.record_names & {"choice", "raw"}:
        layout, mapping = "aio-raw", _RAW_MAPPING
        defaults["phase"] = "main"
    records = nested_records(Cursor(_text(content, head)), (wrapper.container or "",))
    return Reading(
        layout,
        decode(in_pieces(records), fields.with_defaults(mapping)),
        mapping,
        {name: value for name, value in defaults.items() if value},
        meta.get("date"),
        meta.get("total"),
    )
