"""Turns a file into blocks of UTF-8, whatever its compression and encoding."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import xxhash

from prism_ingest.readers import limits
from prism_ingest.readers.base import UnreadableError

GZIP_MAGIC = b"\x1f\x8b"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
# Unassigned in Windows-1252, or so rare there that damage is the likelier cause.
_NOT_WINDOWS_1252 = re.compile(rb"[\x81\x8d\x8f\x90\x9d\xfe\xff]")


@dataclass
class Content:
    """The first `size` bytes of a file. What a collector appends during the load is left for the next one."""

    path: Path
    size: int
    note: Callable[[str], None]
    advance: Callable[[float], None]
    encoding: str | None = None
    """What --encoding says."""

    def blocks(self, size: int | None = None) -> Iterator[bytes]:
        """Yield the bytes, unpacked if they are gzipped."""
        with self.path.open("rb", buffering=0) as file:
            is_packed = file.read(2) == GZIP_MAGIC
            file.seek(0)
            prefix = _Prefix(file, self.size)
            stream = gzip.GzipFile(fileobj=prefix) if is_packed else prefix
            unpacked = 0
            try:
                while block := stream.read(size or limits.BLOCK_BYTES):
                    unpacked += len(block)
                    limits.check_expansion(file.tell(), unpacked)
                    self.advance(file.tell() / self.size)
                    yield block
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise UnreadableError(f"the gzip data is cut off or damaged ({error}). Copy the file again.") from error

    def hash(self) -> str:
        """Hash the unpacked bytes. This also meets a damaged or oversized gzip before any slower work does."""
        digest = xxhash.xxh3_128()
        for block in replace(self, advance=lambda _: None).blocks(limits.SCAN_BYTES):
            digest.update(block)
        return digest.hexdigest()

    def text(self) -> Iterator[bytes]:
        """Yield the text as UTF-8. Damaged bytes pass through, for the reader to reject their record."""
        blocks = self.blocks()
        head = next(blocks, b"")
        if encoding := _wide_encoding(head) or self.encoding:
            return _transcode(chain([head], blocks), encoding)
        if head.startswith(codecs.BOM_UTF8):
            return chain([head.removeprefix(codecs.BOM_UTF8)], blocks)
        return self._utf8_or_windows(chain([head], blocks))

    def _utf8_or_windows(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            if block.isascii():
                yield block
                continue
            block += next(blocks, b"")  # so that a character cut by the block's end is judged whole
            if _is_windows_1252(block):
                self.note("it is not UTF-8, and was read as Windows-1252. If accents look wrong, save it as UTF-8.")
                yield from _transcode(chain([block], blocks), "cp1252")
            else:
                yield block
                yield from blocks


class _Prefix(io.RawIOBase):
    def __init__(self, file: io.FileIO, size: int) -> None:
        self._file, self._size = file, size

    def read(self, size: int = -1) -> bytes:
        return self._file.read(min(size, self._size - self._file.tell()))


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside each ASCII character.
    even, odd = head[0:32:2], head[1:32:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return None


def _is_windows_1252(block: bytes) -> bool:
    whole = block[:-3]  # a torn UTF-8 file can end in part of a character
    return not (whole.isascii() or _UTF8_CHARACTER.search(block) or _NOT_WINDOWS_1252.search(block))


def _transcode(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    for block in blocks:
        yield decoder.decode(block).encode()
    yield decoder.decode(b"", final=True).encode()
