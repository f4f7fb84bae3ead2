"""Walks JSON that is not one record a line: an array, indented objects, or an object that wraps the records."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa

from prism_ingest.readers import limits
from prism_ingest.readers.base import Integers, UnreadableError
from prism_ingest.readers.json_values import COMMENT, STRING, parse

Names = tuple[str, ...]

_GAP = re.compile(rf"(?:[\s,:\ufeff\x1a]++|{COMMENT})*+")
_TOKEN = re.compile(rf"{STRING}|{COMMENT}|([\[{{])|([\]}}])")
_SCALAR = re.compile(rf"{STRING}|[^\s,:\[\]{{}}]++")
_DECODER = json.JSONDecoder(strict=False)


class Cursor:
    """A position in a document, of which only a window is in memory."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.line = 1
        self._blocks = iter(blocks)
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="surrogateescape")
        self._text = ""
        self._position = 0

    def peek(self) -> str:
        """Move to the next value or bracket and return its first character, or nothing at the end."""
        while True:
            gap = _GAP.match(self._text, self._position)
            assert gap is not None
            # With characters to spare, since the window's last ones may be the start of a comment.
            if gap.end() + 2 < len(self._text) or not self._read_more():
                self._move(gap.end())
                return self._text[self._position : self._position + 1]

    def step(self) -> None:
        self._move(self._position + 1)

    def take(self) -> bytes:
        """Return the text of the value that starts here, valid or not, and move past it."""
        while True:
            end = self._value_end()
            if (end is not None and end < len(self._text)) or not self._read_more():
                break
        if end is None:
            raise self.cut_off()
        text = self._text[self._position : end].encode(errors="surrogateescape")
        if len(text) > limits.RECORD_BYTES:
            raise limits.too_long(self.line)
        self._move(end)
        return text

    def elements(self) -> Iterator[tuple[bytes, int]]:
        """Yield the text and line of each element of the array that starts here."""
        self.step()
        while self.peek() != "]":
            line = self.line
            yield self.take(), line
        self.step()

    def names(self) -> Iterator[str]:
        """Yield each name of the object that starts here. The caller moves past its value."""
        self.step()
        while self.peek() != "}":
            name = self.value()
            if not isinstance(name, str):
                raise self.cut_off()
            self.peek()
            yield name
        self.step()

    def skip(self, depth: int = 2) -> None:
        """Move past the value that starts here, in parts, since the whole may be larger than any record."""
        if self.peek() == "[":
            for _ in self.elements():
                pass
        elif self.peek() == "{" and depth:
            for _ in self.names():
                self.skip(depth - 1)
        else:
            self.take()

    def value(self) -> object:
        line = self.line
        try:
            return parse(self.take())
        except ValueError as error:
            raise UnreadableError(str(error), line) from error

    def cut_off(self) -> UnreadableError:
        return UnreadableError(
            "the JSON is cut off, or its brackets and quotes do not match. Mend it, or copy the file again.", self.line
        )

    def _value_end(self) -> int | None:
        if not self._text.startswith(("{", "["), self._position):
            scalar = _SCALAR.match(self._text, self._position)
            return scalar.end() if scalar else None
        with suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(self._text, self._position)[1]
        depth = 0
        for token in _TOKEN.finditer(self._text, self._position):
            depth += bool(token[1]) - bool(token[2])
            if depth == 0:
                return token.end()
            if depth > 100 * limits.NESTING:
                raise UnreadableError(
                    f"it is nested deeper than the limit of {limits.NESTING} levels. Flatten the records.", self.line
                )
        return None

    def _move(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        if len(self._text) - self._position > limits.RECORD_BYTES:
            raise limits.too_long(self.line)
        block = next(self._blocks, None)
        if block is None:
            return False
        self._text = self._text[self._position :] + self._decoder.decode(block)
        self._position = 0
        return True


def top_level_records(cursor: Cursor) -> Iterator[tuple[bytes, int]]:
    """Yield the records of a document that is arrays or objects, one after another."""
    while character := cursor.peek():
        if character == "[":
            yield from cursor.elements()
        else:
            line = cursor.line
            yield cursor.take(), line


def nested_records(cursor: Cursor, path: Names) -> Iterator[tuple[bytes, int]]:
    """Yield the records in the array that the document's one object holds at this path."""
    for _ in _visit(cursor, [path]):
        if cursor.peek() == "[":
            yield from cursor.elements()
        else:
            cursor.skip()
    if cursor.peek():
        raise UnreadableError("more follows the end of the JSON document. Keep each in a file of its own.", cursor.line)


def values_at(cursor: Cursor, paths: list[Names]) -> dict[Names, object]:
    """Return the values that the document has at these paths."""
    found = {}
    for path in _visit(cursor, paths):
        found[path] = cursor.value()
        if len(found) == len(paths):
            break
    return found


def _visit(cursor: Cursor, paths: list[Names], above: Names = ()) -> Iterator[Names]:
    """Stop at each of these paths in the object that starts here. The caller moves past the value."""
    cursor.peek()
    for name in cursor.names():
        here = (*above, name)
        if here in paths:
            yield here
        elif cursor.peek() == "{" and any(path[: len(here)] == here for path in paths):
            yield from _visit(cursor, paths, here)
        else:
            cursor.skip()


def in_pieces(records: Iterable[tuple[bytes, int]]) -> Iterator[tuple[pa.Array, Integers]]:
    texts, lines, size = [], [], 0
    for text, line in records:
        texts.append(text)
        lines.append(line)
        size += len(text)
        if size >= limits.BLOCK_BYTES or len(texts) >= limits.BATCH_ROWS:
            yield pa.array(texts, pa.binary()), np.array(lines)
            texts, lines, size = [], [], 0
    if texts:
        yield pa.array(texts, pa.binary()), np.array(lines)
