"""The codes that name a prompt's language."""

from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE, language_code
from prism_ingest.values import quoted


def checked_language(text: str) -> str:
    if code := language_code(text):
        return code
    raise InputError(f"There is no language {quoted(text)}. Write its code, such as en, de or pt-BR.")


def is_english(code: str) -> bool:
    """Whether our own words may be used."""
    return code.partition("-")[0] == DEFAULT_LANGUAGE
