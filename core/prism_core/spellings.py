"""When two spellings are one name, and the built-in spellings that Python must resolve before dbt runs."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from prism_core.project import read_seed

_SAME_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u2044": "/", "≤": "<=", "≥": ">=", "\u2019": "'"}
)
_SPREADSHEET_ZEROS = re.compile(r"(?<=\d)\.00?$|(?<=^\d)\.0+$")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[,']\d{3})+(?!\d)")
# Signs that only decorate or join words: a tag's brackets, a pointer, a trademark, and the plus that means "and".
_DECORATION = re.compile(r"^<(?=.*>$)|>$|^(?:[-=]*>(?=\s*[^\W\d])|=)|[|®©\ufffd]|(?<=[^\W\d_])(\s*)\+\1(?=[^\W\d_])")
# Punctuation that is part of a number or a name, as in 1.5, 1-2, .5, -5, A-, C# and 5%.
_MEANINGFUL = re.compile(
    r"(?<=\d)[-.,/:](?=\d)|(?<![\w.])\.(?=\d)|(?<![\w-])-(?=[$€£¥.]?\d)|(?<=\w)-$|(?<=\b\w)#(?!\d)|[%‰]"
)
_SIGN_CATEGORIES = ("Sc", "Sm", "So")  # currency, mathematics, and others such as emoji


class Spelling(NamedTuple):
    dimension: str
    spelling: str
    code: str


@lru_cache(maxsize=4096)
def spelling_key(text: str) -> str:
    """Fold case, width, ligatures, spaces and punctuation out of a name or code. The dbt macro calls this.

    What tells names apart for a reader stays: accents, signs, currencies and the punctuation inside a number. So
    "Pay -5%" is not "Pay +5%", nor is "1.5 hours" "15 hours". But "1,000" is "1000", and a spreadsheet's "3.0" is "3".
    """
    folded = _folded(text).translate(_SAME_SIGNS).strip()
    if not any(map(str.isalnum, folded)):
        return "".join(each for each in folded if unicodedata.category(each) == "So")  # a name of emoji alone
    folded = _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), _SPREADSHEET_ZEROS.sub("", folded))
    folded = _DECORATION.sub(" ", folded)
    meaningful = {found.start() for found in _MEANINGFUL.finditer(folded)}
    kept = (
        each
        for at, each in enumerate(folded)
        if is_letter(each) or at in meaningful or unicodedata.category(each) in _SIGN_CATEGORIES
    )
    return "".join(kept).replace(",", ".")


def letters_key(text: str) -> str:
    """Fold out signs too. This is for names that we define, such as a column's: "Confidence (%)" is confidence."""
    return "".join(filter(is_letter, re.sub(r"\.0+\s*$", "", _folded(text))))


def _folded(text: str) -> str:
    return fold_case(unicodedata.normalize("NFKC", text))


def fold_case(text: str) -> str:
    # Folding leaves the dot of a Turkish capital I behind as a mark.
    return text.casefold().replace("i\u0307", "i")


def is_letter(character: str) -> bool:
    """Say whether a character is part of a word. Unlike `\\w`, this takes in the vowel marks of Hindi or Thai."""
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return character.isalnum() or is_mark


@cache
def seed_spellings() -> tuple[Spelling, ...]:
    """Return every built-in spelling. Where two fold alike, the later wins, so a code beats a name or alias."""
    rows = [*read_seed("levels"), *({"dimension": "item", **row} for row in read_seed("items"))]
    vocabularies = [row["vocabulary"] for row in read_seed("vocabularies")]
    return (
        *(Spelling(row["dimension"], row["spelling"], row["code"]) for row in read_seed("aliases")),
        *(Spelling(row["dimension"], row["code"] + row["name"], row["code"]) for row in rows),
        *(Spelling(row["dimension"], row[column], row["code"]) for column in ("name", "code") for row in rows),
        *(Spelling("vocabulary", vocabulary, vocabulary) for vocabulary in vocabularies),
    )


def seed_code(dimension: str, text: str) -> str | None:
    """Return the code that a built-in spelling stands for."""
    return _codes().get((dimension, spelling_key(text)))


def model_hint(model: str, known: Iterable[str]) -> str:
    """Return the next step for a model's name that matches none."""
    near = get_close_matches(model, known, n=1)
    return f"Did you mean {near[0]}?" if near else "`prism show runs` lists the models."


@cache
def _codes() -> dict[tuple[str, str], str]:
    return {(each.dimension, spelling_key(each.spelling)): each.code for each in seed_spellings()}
