"""When two spellings are one name, and the built-in spellings that Python must resolve before dbt runs."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from prism_core.project import read_seed


class Spelling(NamedTuple):
    dimension: str
    spelling: str
    code: str


def spelling_key(text: str) -> str:
    """Fold case, width, ligatures, spaces and punctuation out of a name or code. The dbt macro calls this.

    A spreadsheet's "3.0" is "3". Accents and vowel marks tell names apart, and so do the signs of "C++" and "C#".
    """
    folded = re.sub(r"\.0+\s*$", "", fold_case(unicodedata.normalize("NFKC", text)))
    letters = "".join(filter(is_letter, folded))
    if not any(map(str.isalnum, letters)):
        return "".join(each for each in folded if unicodedata.category(each) == "So")  # a name of emoji alone
    signs = re.search(r"(?<=\w)\++\s*$|(?<=\b\w)#\s*$", folded)
    return letters + signs[0].strip() if signs else letters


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
