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
_LINES, _LINES_ALONE = 30, 5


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
    """Return the block's opening and its first lines that are not plain ASCII: a few alone, and then all together.

    One damaged line makes chardet rule out UTF-8 for a whole sample, and one line may be too little for a code page.
    """
    header = next(io.BytesIO(block[:_OPENING_BYTES]))
    above = header if is_plain(header) else b""
    lines = list(islice((line.rstrip(b"\r\n") for line in io.BytesIO(block) if not line.isascii()), _LINES))
    opening = [] if is_plain(block[:_OPENING_BYTES]) else [block[:_OPENING_BYTES]]
    together = [b"\n".join(lines)] if len(lines) > 1 else []
    return (*opening, *(above + text for text in (*lines[:_LINES_ALONE], *together)))


def is_plain(data: bytes) -> bool:
    """Whether this is ASCII, which needs no decoding. The zero bytes of UTF-16 and UTF-32 are not."""
    return data.isascii() and b"\0" not in data[:4]


@lru_cache(maxsize=1)  # a file is opened several times
def encoding_of(samples: tuple[bytes, ...]) -> str | None:
    """Return the first form of Unicode that chardet finds in a sample, or else its answer for the last one."""
    import chardet  # files in plain ASCII do not pay for it

    for sample in samples:
        found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False)
        if (encoding := found["encoding"]) and encoding.startswith("utf"):
            break
    return None if encoding == "ascii" else encoding
