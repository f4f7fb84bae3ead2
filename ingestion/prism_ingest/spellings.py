"""The built-in spellings of codes, for what Python must resolve before dbt runs. `stg_spellings` is the SQL side."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from prism_ingest.project import read_seed


class Spelling(NamedTuple):
    dimension: str
    spelling: str
    code: str


def spelling_key(text: str) -> str:
    """Fold case, width, spaces and punctuation out of a name or code, as the dbt macro `spelling_key` does."""
    return re.sub(r"\.0+\s*$|[\W_]", "", unicodedata.normalize("NFKC", text).lower())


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
