"""Says which encoding a file's text is in. chardet decides that."""

import codecs
import io
from functools import lru_cache
from itertools import islice

from prism_core.errors import InputError

# Unicode, and what Windows and Excel save text in. Each further code page would be mistaken for one of these at times.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{number}" for number in range(1250, 1257)),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
_OPENING_BYTES = 160
_LINES = 5


def codec_named(encoding: str | None) -> str | None:
    """Return Python's name for what --encoding says. Raises InputError."""
    if encoding is None:
        return None
    try:
        b"a".decode(encoding, errors="replace")  # refuses codecs that are not for text, such as base64
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding is {encoding!r}, which names no encoding. Give one such as cp1252, cp1251 or shift_jis."
        ) from None


def samples_of(block: bytes) -> tuple[bytes, ...]:
    """Return the block's opening and its first few lines, each under the header, if they are not plain ASCII.

    They are kept apart, since chardet rules out UTF-8 for a whole sample if one line in it is damaged.
    """
    header = next(io.BytesIO(block[:_OPENING_BYTES]))
    above = header if is_plain(header) else b""
    lines = (above + line.rstrip(b"\r\n") for line in io.BytesIO(block) if not line.isascii())
    opening = [] if is_plain(block[:_OPENING_BYTES]) else [block[:_OPENING_BYTES]]
    return (*opening, *islice(lines, _LINES))


def is_plain(data: bytes) -> bool:
    """Whether this is ASCII, which needs no decoding. The zero bytes of UTF-16 and UTF-32 are not."""
    return data.isascii() and b"\0" not in data[:4]


@lru_cache(maxsize=1)  # a file is opened several times
def encoding_of(samples: tuple[bytes, ...]) -> str | None:
    """Return the answer that chardet is surest of, or None if it names no encoding."""
    import chardet  # files in plain ASCII do not pay for it

    found = (
        chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False)
        for sample in samples
    )
    named = [each for each in found if each["encoding"] not in (None, "ascii")]
    return max(named, key=lambda each: each["confidence"])["encoding"] if named else None
