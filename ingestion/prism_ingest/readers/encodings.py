"""Says which encoding a file's text is in. chardet names it; this module only decides whether to believe that."""

import codecs
import re

from prism_core.errors import InputError
from prism_ingest.readers.base import UnreadableError

SAMPLE_BYTES = 2**20
WESTERN = "cp1252"

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# What Windows and Excel save text in. Their Mac, DOS and ISO relatives are too alike to be told apart in a small file.
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1258)), "cp874", "cp932", "cp949", "gb18030", "big5hkscs")
_LEAST_CONFIDENCE = 0.035  # a header in English reaches 0.03 by itself
_CLOSE_SECOND = 0.85
# Unassigned in Windows-1252, or so rare there that damage is the likelier cause.
_DAMAGE = re.compile(rb"[\x81\x8d\x8f\x90\x9d\xfe\xff]")
_LONG_ASCII = re.compile(rb"([\x00-\x7f]{30})[\x00-\x7f]+([\x00-\x7f]{30})")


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


def wide_encoding(head: bytes) -> str | None:
    """Return the form of UTF-16 or UTF-32 that a file starts in, if it does."""
    if not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and head[:32].count(0) < 8:
        return None
    start = head[: min(len(head), 4096) // 4 * 4]
    return next((name for name, _ in _candidates(start, _WIDE) if name in _WIDE), None)


def is_utf8(sample: bytes) -> bool:
    """Whether bytes that are not all ASCII are UTF-8, allowing for damaged lines and an end that is cut off."""
    text = codecs.getincrementaldecoder("utf-8")(errors="replace").decode(sample)
    if not (damaged := text.count("\ufffd")):
        return True
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - damaged
    is_whole = ["\ufffd" not in line for line in text.split("\n") if not line.isascii()]
    return sound >= damaged or sum(is_whole) >= len(is_whole) / 10


def code_page(sample: bytes) -> str | None:
    """Return the encoding of bytes that are not UTF-8, or None if they look damaged. Refuses a close call."""
    sample = _LONG_ASCII.sub(rb"\1 \2", sample)
    found = [(name, confidence) for name, confidence in _candidates(sample, _CODE_PAGES) if name in _CODE_PAGES]
    best = found[0][1] if found else 0
    close = [name for name, confidence in found if confidence >= _CLOSE_SECOND * best]
    readings = {sample.decode(name, errors="replace") for name in close}
    if best < _LEAST_CONFIDENCE or WESTERN in close or sample.decode(WESTERN, errors="replace") in readings:
        return None if _DAMAGE.search(sample) else WESTERN
    if len(readings) > 1:
        raise UnreadableError(
            f"it is not UTF-8, and could be in {' or '.join(close)}. Save it as UTF-8, or say which with --encoding."
        )
    return close[0]


def _candidates(sample: bytes, encodings: tuple[str, ...]) -> list[tuple[str, float]]:
    import chardet  # only files that are not UTF-8 pay for it

    found = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=(*encodings, WESTERN), compat_names=False
    )
    return [(each["encoding"], each["confidence"]) for each in found if each["encoding"]]
