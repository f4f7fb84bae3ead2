"""Parses and writes one JSON value, forgiving what Python, pandas and hand edits leave in a file."""

import json
import math
import re

import orjson

from prism_ingest.readers import limits

STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
COMMENT = r"(?://|#|```)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"

_BRACKET = re.compile(rf"{STRING}|([\[{{])|([\]}}])")
_SLIP = re.compile(rf"({STRING})|(?i:(-?(?:nan|infinity|inf))\b)|,(?=\s*+[\]}}])|{COMMENT}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(data: bytes | str) -> object:
    """Return the value, or raise ValueError with the reason."""
    try:
        text = data if isinstance(data, str) else data.decode()
    except UnicodeDecodeError as error:
        raise ValueError(
            f"byte {error.start + 1} (0x{error.object[error.start]:02x}) is not UTF-8. "
            "Save the file as UTF-8, or check --encoding."
        ) from None
    if text.count("{") + text.count("[") > limits.NESTING and _is_too_deep(text):
        raise ValueError(f"it is nested deeper than the limit of {limits.NESTING} levels. Flatten the record.")
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return _parse_leniently(text)


def dump(value: object, *, is_sorted: bool = True) -> str:
    """Write a value, by default the same way whatever the order of its keys."""
    options = orjson.OPT_NON_STR_KEYS | (orjson.OPT_SORT_KEYS if is_sorted else 0)
    try:
        return orjson.dumps(value, default=str, option=options).decode()
    except orjson.JSONEncodeError:  # an integer beyond 64 bits
        return json.dumps(value, default=str, sort_keys=is_sorted, ensure_ascii=False, separators=(",", ":"))


def as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else dump(value)


def _is_too_deep(text: str) -> bool:
    depth = 0
    for found in _BRACKET.finditer(text):
        depth += bool(found[1]) - bool(found[2])
        if depth > limits.NESTING:
            return True
    return False


def _parse_leniently(text: str) -> object:
    """Allow NaN (as missing), trailing commas, comments, bare tabs and half an emoji."""
    try:
        value = json.loads(_SLIP.sub(_mend, text), strict=False, parse_float=_finite)
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ValueError(
            f"it is not valid JSON ({cause[0].lower()}{cause[1:]} at character {error.pos + 1}). Mend or remove it."
        ) from None
    except (ValueError, RecursionError):
        raise ValueError("it holds a number or a nesting too large to read. Mend or remove it.") from None


def _finite(digits: str) -> float | str:
    return float(digits) if math.isfinite(float(digits)) else digits


def _mend(found: re.Match[str]) -> str:
    if found[2]:
        return "null" if found[2] == "NaN" else f'"{found[2]}"'
    return found[1] or " " * len(found[0])
