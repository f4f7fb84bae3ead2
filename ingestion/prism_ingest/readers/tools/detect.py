"""Recognises a tool's log among JSON files. A word in the file's `head` spares other files a closer look."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa

from prism_core.json_paths import dig
from prism_ingest.fields import PROMPT_FIELDS, Fields
from prism_ingest.readers.base import Integers, Reading, UnreadableError
from prism_ingest.readers.json_document import Cursor, nested_records
from prism_ingest.readers.streams import Content
from prism_ingest.readers.tools.calls import Entry, parsed_object
from prism_ingest.readers.tools.inspect_logs import open_inspect_json
from prism_ingest.readers.tools.lm_eval import is_lm_eval_sample, open_lm_eval
from prism_ingest.readers.tools.promptfoo import RESULTS, is_promptfoo_result, open_promptfoo, open_promptfoo_json

Pieces = Callable[[], Iterator[tuple[pa.Array, Integers]]]

_ENTRIES_SEARCHED = 5  # the first may be torn


def open_tool_document(cursor: Callable[[], Cursor], head: str, content: Content, fields: Fields) -> Reading | None:
    """Open a log that is one JSON object."""
    if '"eval"' in head and _is_inspect_log(cursor()):
        return open_inspect_json(cursor, content, fields)
    if ('"evalId"' in head or '"provider' in head) and _is_promptfoo_output(cursor()):
        return open_promptfoo_json(cursor, content, fields)
    return None


def open_tool_records(pieces: Pieces, head: str, content: Content, fields: Fields) -> Reading | None:
    """Open a log that is a list of samples."""

    def entries() -> Iterator[Entry]:
        for texts, lines in pieces():
            yield from zip(texts.to_pylist(), lines.tolist(), strict=True)

    if '"resps"' not in head and not ('"provider"' in head and '"success"' in head):
        return None
    first = [entry for text, _ in islice(entries(), _ENTRIES_SEARCHED) if (entry := parsed_object(text))]
    if any(fields.own_field(name) in PROMPT_FIELDS for entry in first for name in entry):
        return None  # someone has already made records of it
    if any(map(is_lm_eval_sample, first)):
        return open_lm_eval(entries(), content, fields)
    if any(map(is_promptfoo_result, first)):
        return open_promptfoo(entries, content, fields)
    return None


def _is_inspect_log(cursor: Cursor) -> bool:
    missing = {"version", "status", "eval"}
    with suppress(UnreadableError):
        cursor.peek()
        for name in cursor.names():
            if name != "eval":
                cursor.skip()
            elif dig(cursor.value(), "task") is None:
                return False
            missing.discard(name)
            if not missing:
                return True
    return False


def _is_promptfoo_output(cursor: Cursor) -> bool:
    with suppress(UnreadableError):
        for text, _ in nested_records(cursor, RESULTS):
            return is_promptfoo_result(parsed_object(text) or {})
    return False
