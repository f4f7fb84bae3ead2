"""Reads one value of a typed field. Each ValueError ends a sentence that begins with the field and the value."""

import math
import re
import unicodedata

LARGEST_INTEGER = 2**31 - 1

_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-"})
_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"})
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"})
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '_])\d{3}(?:\1\d{3})*", re.ASCII)
_LONGEST_NUMBER = 64


def quoted(text: str) -> str:
    """Show a user's value in a message."""
    return repr(text if len(text) <= 80 else f"{text[:77]}...")


def is_missing(text: str) -> bool:
    return text.strip().lower() in _MISSING


def read_boolean(text: str) -> bool:
    word = _folded(text)
    if word not in _TRUE and word not in _FALSE:
        raise ValueError("which is neither true nor false. Write one of those, or leave it empty.")
    return word in _TRUE


def read_number(text: str) -> float:
    digits = _folded(text)
    if len(digits) > _LONGEST_NUMBER or not _NUMBER.fullmatch(digits) or _GROUPED.fullmatch(digits):
        raise ValueError("which is not a plain number. Write one such as 0.7, or leave it empty.")
    number = float(digits.replace(",", "."))
    if not math.isfinite(number):
        raise ValueError("which is too large. Write a number such as 0.7, or leave it empty.")
    return number


def read_confidence(text: str) -> float:
    return read_number(text[:-1]) / 100 if text.endswith("%") else read_number(text)


def read_whole_number(text: str) -> int:
    try:
        number = read_number(text)
    except ValueError:
        number = math.nan
    if not (number.is_integer() and 0 <= number <= LARGEST_INTEGER):
        raise ValueError("which is not a whole number from 0 up. Write one such as 2, or leave it empty.")
    return int(number)


def read_variant(text: str) -> int:
    return read_whole_number(re.sub(r"(?i)^v(?:ariant)?[ _]?", "", text))


def read_count(text: str) -> int:
    digits = _folded(text)
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        if digits.endswith(".000"):
            raise ValueError("whose point may mark thousands or decimals.")
        digits = digits.replace(".", "")
    return read_whole_number(digits)


def read_phase(text: str) -> str:
    word = _folded(text)
    if word not in ("main", "anchor"):
        raise ValueError("which is neither main nor anchor. Write one of those, or leave it empty.")
    return word


def read_error(text: str) -> str | None:
    return None if text.lower() in ("false", "no", "0", "0.0", "{}", "[]") else text


def _folded(text: str) -> str:
    # An apostrophe is how a spreadsheet marks a number as text.
    return unicodedata.normalize("NFKC", text).strip().removeprefix("'").lower().replace("\u2212", "-")
