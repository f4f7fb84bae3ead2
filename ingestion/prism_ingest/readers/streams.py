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
from prism_ingest.readers.encodings import codec_named, encoding_of, is_plain, samples_of

GZIP_MAGIC = b"\x1f\x8b"


@dataclass
class Content:
    """The first `size` bytes of a file. What a collector appends during the load is left for the next one."""

    path: Path
    size: int
    note: Callable[[str], None]
    advance: Callable[[float], None]
    encoding: str | None = None
    """What --encoding says. A file that is plainly Unicode is read as that, so that one folder can hold both."""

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
        for block in blocks:
            if is_plain(block):
                yield block
                continue
            block += next(blocks, b"")  # so that a line cut by the block's end is judged whole
            encoding, rest = self._encoding(samples_of(block)), chain([block], blocks)
            yield from rest if encoding == "utf-8" else _transcode(rest, encoding)

    def _encoding(self, samples: tuple[bytes, ...]) -> str:
        named, found = codec_named(self.encoding), encoding_of(samples)
        if found and found.startswith("utf"):
            if named and not named.startswith("utf"):
                self.note(f"it is {found.upper()}, so --encoding {self.encoding} did not apply to it.")
            return found
        if found and not named:
            words = re.split(r'[\s,;"]+', b" ".join(samples).decode(found, errors="replace"))
            example = next((word for word in words if not word.isascii()), "")
            self.note(
                f"it is not UTF-8, and was read as {found.replace('cp', 'Windows-')}, which gives {example[:40]!r}. "
                "If that looks wrong, save it as UTF-8, or give --encoding."
            )
        return named or found or "utf-8"


class _Prefix(io.RawIOBase):
    def __init__(self, file: io.FileIO, size: int) -> None:
        self._file, self._size = file, size

    def read(self, size: int = -1) -> bytes:
        return self._file.read(min(size, self._size - self._file.tell()))


def _transcode(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    errors = "replace" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"  # which takes no ASCII byte
    decoder = codecs.getincrementaldecoder(encoding)(errors=errors)
    try:
        for block in blocks:
            yield decoder.decode(block).encode(errors=errors)
        yield decoder.decode(b"", final=True).encode(errors=errors)
    except UnicodeError as error:
        raise UnreadableError(f"it is not text in {encoding}. Save it as UTF-8, or check --encoding.") from error
