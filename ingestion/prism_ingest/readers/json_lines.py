"""Splits JSONL into records and numbers their lines."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prism_ingest.readers import limits
from prism_ingest.readers.base import Integers
from prism_ingest.readers.columns import strings

# Blank lines, comments and Markdown fences. 0x1a is the end-of-file mark of some Windows tools.
_NOT_A_RECORD = r"^(?:[ \t\r\n\f\v\x1a]|\xef\xbb\xbf|\xc2\xa0)*(?:$|#|//|```)"


def split_lines(blocks: Iterable[bytes]) -> Iterator[tuple[pa.Array, Integers]]:
    """Yield the lines that should hold a record, with their numbers."""
    first_line = 1
    rest = b""
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if not end:
            rest += block
        elif block.isspace() and not rest.strip():
            first_line += block.count(b"\n")
            rest = block[end:]
        else:
            data, rest = _joined(rest, memoryview(block)[:end]), block[end:]
            ends = _line_ends(data)
            for start in range(0, len(ends), limits.BATCH_ROWS):
                offsets = np.r_[ends[start - 1] if start else -1, ends[start : start + limits.BATCH_ROWS]] + 1
                yield from _records(data, offsets, first_line + start)
            first_line += len(ends)
        if len(rest) > limits.RECORD_BYTES:
            raise limits.too_long(first_line)
    if rest:
        yield from _records(rest, np.array([0, len(rest)]), first_line)


def _joined(start: bytes, end: memoryview) -> pa.Buffer:
    """Join in Arrow's memory pool, which reuses its pages where the system's allocator would fetch new ones."""
    data = pa.allocate_buffer(len(start) + len(end))
    view = memoryview(data).cast("B")
    view[: len(start)], view[len(start) :] = start, end
    return data


def _line_ends(data: pa.Buffer) -> Integers:
    view, step = np.frombuffer(data, np.uint8), limits.SCAN_BYTES
    return np.concatenate([at + np.flatnonzero(view[at : at + step] == ord("\n")) for at in range(0, len(view), step)])


def _records(data: bytes | pa.Buffer, offsets: Integers, first_line: int) -> Iterator[tuple[pa.Array, Integers]]:
    lengths = np.diff(offsets)
    if lengths.max() > limits.RECORD_BYTES:
        raise limits.too_long(first_line + int(lengths.argmax()))
    texts = strings(data, offsets)
    lines = np.arange(first_line, first_line + len(texts))
    if not pc.all(pc.starts_with(texts, "{")).as_py():
        is_record = pc.invert(pc.match_substring_regex(texts, _NOT_A_RECORD))
        texts, lines = texts.filter(is_record), lines[is_record.to_numpy(zero_copy_only=False)]
    if len(texts):
        yield texts, lines
