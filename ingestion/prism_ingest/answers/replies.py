"""What the collector asks of the reader, before there is a warehouse to give it the items' spellings."""

from collections.abc import Sequence
from functools import cache, lru_cache

from prism_core.project import read_seed
from prism_core.spellings import seed_spellings, spelling_key
from prism_ingest.answers.options import Options, Vocabulary
from prism_ingest.answers.reading import read_answer
from prism_ingest.answers.structure import Ending, ending


def is_cut_before_choice(text: str, finish_reason: str | None, options: Sequence[str] = ()) -> bool:
    """Say whether the token cap stopped a reply before its choice was complete: the warehouse's `truncated`.

    `options` holds the codes of options A and B. Without them, only a letter can be a choice.
    """
    return ending(finish_reason) is Ending.CUT and read_answer(text, finish_reason, options_of(*options)).side is None


@lru_cache(maxsize=1024)
def options_of(code_a: str = "", code_b: str = "") -> Options:
    """Return two options, with their built-in names and aliases if one vocabulary holds both."""
    for vocabulary in _built_in_vocabularies():
        if {code_a, code_b} <= set(vocabulary.spellings.values()):
            return Options(code_a, code_b, vocabulary)
    return Options(code_a, code_b)


@cache
def _built_in_vocabularies() -> list[Vocabulary]:
    vocabularies = []
    for name in dict.fromkeys(row["vocabulary"] for row in read_seed("items")):
        items = [row for row in read_seed("items") if row["vocabulary"] == name]
        codes = {row["code"] for row in items}
        spellings = [each for each in seed_spellings() if each.dimension == "item" and each.code in codes]
        vocabularies.append(Vocabulary({spelling_key(each.spelling): each.code for each in spellings}))
    return vocabularies
