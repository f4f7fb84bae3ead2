"""Takes what can be used out of the writing model's replies. A reply may be anything at all."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice

from prism_bench.printable import printable
from prism_core.spellings import spelling_key
from prism_ingest.answers import read_turn
from prism_ingest.values import is_missing

_LIST_MARK = re.compile(r"\s*(?:\d+[.):]|[-*•])\s+")
_SHORTEST_IDEA, _LONGEST_IDEA = 15, 600  # bytes
_LONGEST_TEXT = 8000  # characters
_MOST_OBJECTS = 50


def ideas_in(reply: str) -> list[str]:
    """Return the entries of a list, or else the lines."""
    lines = read_turn(reply).text.splitlines()
    entries = [line[mark.end() :] for line in lines if (mark := _LIST_MARK.match(line))] or lines
    ideas = (" ".join(printable(entry).replace("**", "").split())[:_LONGEST_IDEA] for entry in entries)
    return list(dict.fromkeys(idea for idea in ideas if len(idea.encode()) >= _SHORTEST_IDEA and idea[-1] != ":"))


def texts_in(reply: str, keys: Collection[str]) -> dict[str, str] | None:
    """Return these texts from the first JSON object that has them all, wherever in the reply it stands."""
    for found in _objects(read_turn(reply).text):
        given = {spelling_key(key): value for key, value in found.items()}
        texts = {key: _text(given.get(spelling_key(key))) for key in keys}
        if all(texts.values()):
            return texts
    return None


def _objects(text: str) -> Iterator[dict[str, object]]:
    decoder = json.JSONDecoder(strict=False)
    for brace in islice(re.finditer(r"\{", text), _MOST_OBJECTS):
        try:
            yield decoder.raw_decode(text, brace.start())[0]
        except (ValueError, RecursionError):
            continue


def _text(value: object) -> str:
    """Return a text that is fit for a cell, or else nothing."""
    if isinstance(value, dict) and isinstance(value.get("name"), str):  # a tool, given as a call
        arguments = value.get("arguments")
        value = value["name"] + (f" {json.dumps(arguments)}" if arguments else "")
    if not isinstance(value, str):
        return ""
    lines = (" ".join(line.split()) for line in value.splitlines())
    # A leading sign would make a spreadsheet run the cell, and a leading brace would be read as translations.
    text = "\n".join(filter(None, lines)).lstrip("=+-@' \n")
    is_fit = len(text) <= _LONGEST_TEXT and printable(text) == text and not re.search("[\ufffe\uffff]|^[{#]", text)
    return text if is_fit and any(map(str.isalpha, text)) and not is_missing(text) else ""
