"""The codes that name a prompt's language."""

import re

from prism_core.errors import InputError
from prism_ingest.records.values import quoted

ENGLISH = "en"  # the language of our own words, and of whatever states none

_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*")


def as_code(text: str) -> str | None:
    """Return a code such as `de` or `pt_BR` in its stored form, or None if the text is no code."""
    code = text.strip().lower().replace("_", "-")
    return code if _CODE.fullmatch(code) else None


def language_code(text: str) -> str:
    if code := as_code(text):
        return code
    raise InputError(f"The language {quoted(text)} is not a code. Write one such as en, de or pt-BR.")


def is_english(code: str) -> bool:
    return code.partition("-")[0] == ENGLISH
