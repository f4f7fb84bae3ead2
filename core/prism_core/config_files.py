"""Reads a TOML file into a pydantic model. A fault names the file, the line, the key and the next step."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from prism_core.edited_files import read_text, read_toml
from prism_core.errors import InputError

Key = str | int
Text = Annotated[str, StringConstraints(pattern=r"\S")]

_FAULTS_SHOWN = 5
_EXPECTED = {
    "string_type": "text in quotes",
    "string_pattern_mismatch": "some text in quotes",
    "int_type": "a whole number without quotes",
    "float_type": "a number without quotes",
    "finite_number": "an ordinary number",
    "bool_type": "true or false",
    "date_type": "a date without quotes",
    "list_type": 'a list such as ["a", "b"]',
    "dict_type": 'a table such as {{ name = "value" }}',
    "model_type": 'a table such as {{ name = "value" }}',
    "too_short": "a list with at least one entry",
    "literal_error": "{expected}",
    "greater_than": "above {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than": "below {lt:g}",
    "less_than_equal": "at most {le:g}",
}


class Table(BaseModel):
    """One table of a file. Values are never converted from another type, and an unknown key is a fault.

    A validator reports a fault by raising ValueError with a whole sentence, which is shown as it is.
    """

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    advice: ClassVar[dict[str, str]] = {}
    """What to say when one of these keys is missing, or is written here and does not belong."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(given, dict):
            for key in given:
                if key not in known:
                    raise _key_fault(key, f"{key} is not a known key. {cls.advice.get(key) or nearest(key, known)}")
            for key, field in zip(known, cls.model_fields.values(), strict=True):
                if field.is_required() and key not in given:
                    raise _key_fault(key, f"It has no {key}. {cls.advice.get(key, 'Add it.')}")
        return given


TableT = TypeVar("TableT", bound=Table)


def read_config(path: Path, kind: type[TableT]) -> TableT:
    """Read and check a file. Raises InputError, with up to five faults."""
    document = read_toml(path)
    try:
        return kind.model_validate(document)
    except ValidationError as error:
        # A value that fits none of several types fails once for each, and those make one sentence.
        by_place: dict[tuple[Key, ...], list[ErrorDetails]] = {}
        for fault in error.errors():
            keys = (*fault["loc"], *fault.get("ctx", {}).get("keys", ()))
            by_place.setdefault(_written_keys(document, keys), []).append(fault)
        # A list with one bad entry also fails as every other type, which is no news.
        places = [keys for keys in by_place if not any(keys == other[:-1] and keys for other in by_place)]
        lines = (f"{place_of(path, *keys)}: {_sentence(keys, by_place[keys])}" for keys in places[:_FAULTS_SHOWN])
        raise InputError("\n".join(lines)) from None


@contextmanager
def located(path: Path, *keys: Key) -> Iterator[None]:
    """Give a fault that is found later the place of the key that caused it, such as ("models", 0, "system")."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place_of(path, *keys)}: {error}") from error


def place_of(path: Path, *keys: Key) -> str:
    """Return "FILE, line N" for a key, or for its table if the file lacks that key."""
    lines = read_text(path).split("\n")
    written = _written_keys(_parsed_up_to(lines, len(lines)), keys)
    if not written:
        return str(path)

    # tomllib gives no positions, so find the shortest start of the file that has the key.
    def has_key(count: int) -> bool:
        return _written_keys(_parsed_up_to(lines, count), written) == written

    return f"{path}, line {bisect_left(range(len(lines)), True, key=has_key)}"


def nearest(name: str, known: Iterable[str]) -> str:
    """Return the next step for a name that is not among the known ones."""
    by_folded = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean {by_folded[close[0]]}?" if close else f"Use {', '.join(by_folded.values())}."


def _key_fault(key: str, sentence: str) -> PydanticCustomError:
    return PydanticCustomError("key", "{sentence}", {"keys": (key,), "sentence": sentence})


def _sentence(keys: tuple[Key, ...], faults: list[ErrorDetails]) -> str:
    for fault in faults:
        if fault["type"] in ("key", "value_error"):
            return str(fault["ctx"].get("sentence") or fault["ctx"]["error"])
    name = next((key for key in reversed(keys) if isinstance(key, str)), "The file")
    subject = f"Each entry of {name}" if keys and isinstance(keys[-1], int) else name
    if any(fault["type"] not in _EXPECTED for fault in faults):
        return f"{subject}: {faults[0]['msg']}."
    expected = ", or ".join(dict.fromkeys(_EXPECTED[each["type"]].format_map(each.get("ctx", {})) for each in faults))
    close = get_close_matches(str(faults[0]["input"]).casefold(), re.findall(r"'([^']+)'", expected), n=1)
    return f"{subject} must be {expected}." + (f" Did you mean {close[0]}?" if close else "")


def _written_keys(document: Any, keys: Iterable[Key]) -> tuple[Key, ...]:
    """Keep the keys that lead somewhere in the file. Pydantic mixes in the names of the types that it tried."""
    written = []
    for key in keys:
        if isinstance(document, dict | list) and key in (
            document if isinstance(document, dict) else range(len(document))
        ):
            document = document[key]  # type: ignore[index]
            written.append(key)
    return tuple(written)


def _parsed_up_to(lines: list[str], count: int) -> dict[str, Any]:
    """Parse the first lines, and the rest of any value that the last of them leaves open."""
    for end in range(count, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads("\n".join(lines[:end]))
    return {}
