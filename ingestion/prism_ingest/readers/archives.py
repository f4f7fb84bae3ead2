"""Opens the zip archives that workbooks and Inspect's logs are."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from backports.zstd import ZstdError, zipfile  # Python's own zipfile reads Zstandard only from 3.14

from prism_ingest.readers import limits
from prism_ingest.readers.base import UnreadableError
from prism_ingest.readers.streams import Content

ZIP_MAGIC = b"PK\x03\x04"

# zipfile raises RuntimeError for a password or an unknown compression, and ValueError for a damaged name or offset.
_DAMAGE = (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, RuntimeError, ValueError)


@contextmanager
def open_archive(content: Content) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(content.path) as archive:
            limits.check_expansion(content.size, sum(member.file_size for member in archive.infolist()))
            yield archive
    except _DAMAGE as error:
        raise UnreadableError(
            f"the zip data is cut off or damaged ({error}). Let the program that writes it finish, or copy it again."
        ) from error
