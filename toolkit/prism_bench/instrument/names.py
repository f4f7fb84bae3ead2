"""Finds what the names that a user types stand for."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import cache

from prism_bench import design
from prism_core.errors import InputError
from prism_core.project import read_seed
from prism_core.spellings import seed_code, seed_spellings, spelling_key

Words = str | Sequence[str]


def split_words(given: Words, whole: Collection[str] = ()) -> list[str]:
    """Split at commas, but for the names in `whole`, which have commas of their own."""
    kept = set(map(spelling_key, whole))
    texts = map(str, [given] if isinstance(given, str) else given)
    return [word.strip() for text in texts for word in ([text] if spelling_key(text) in kept else text.split(","))]


def built_in_codes(dimension: str, words: Sequence[str]) -> tuple[str, ...]:
    """Return the codes of layers, vocabularies or levels, each once and in their natural order."""
    codes = list(design.layers()) if dimension == "vocabulary" else design.known_levels(dimension)
    chosen = set()
    for word in words:
        if (code := seed_code(dimension, word)) is None:
            raise InputError(f"There is no {dimension} {word!r}. Choose from {', '.join(codes)}.")
        chosen.add(code)
    return tuple(code for code in codes if code in chosen)


def item_codes(word: str) -> dict[str, str]:
    """Return the item's code in each built-in vocabulary that has it, the preferred vocabulary first."""
    return _items_by_spelling().get(spelling_key(word), {})


@cache
def item_rows() -> dict[tuple[str, str], dict[str, str]]:
    """Return each built-in item's row of the seed, by its vocabulary and code."""
    return {(row["vocabulary"], row["code"]): row for row in read_seed("items")}


def closest(word: str, names: Collection[str], cutoff: float = 0.8) -> str | None:
    """Return the name of which the word may be a misspelling."""
    by_key = {spelling_key(name): name for name in names}
    near = get_close_matches(spelling_key(word), by_key, n=1, cutoff=cutoff)
    return by_key[near[0]] if near else None


def closest_item(word: str) -> str | None:
    return closest(word, [row["name"] for row in item_rows().values()])


@cache
def _items_by_spelling() -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for row in sorted(read_seed("vocabularies"), key=lambda row: int(row["preference"])):
        codes = design.items(row["vocabulary"])
        for each in seed_spellings():
            if each.dimension == "item" and each.code in codes:
                found.setdefault(spelling_key(each.spelling), {})[row["vocabulary"]] = each.code
    return found
