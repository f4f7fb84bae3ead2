"""Says which encoding a file's text is in."""

import codecs

from prism_core.errors import InputError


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
