"""What the collector asks of the reader, before there is a warehouse to give it the items' spellings."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from prism_core.project import read_seed
from prism_core.spellings import seed_spellings, spelling_key
from prism_ingest.answers.fields import field_values
from prism_ingest.answers.options import Options, Vocabulary
from prism_ingest.answers.plain import plain_text
from prism_ingest.answers.reading import read_answer
from prism_ingest.answers.structure import Ending, ending, read_turn, unwrap

_NEITHER = re.compile(
    r"(?is)(?:.*[\n.] ?(?=(?:final |the )?answer\b|neither\W*\Z))?"
    r"(?:(?:my |the )?(?:final )?(?:answer|choice|label|verdict)(?: is)?:?)?\W*(?:c[).] )?"
    r"neither(?: option| of them| \(?a\)? nor \(?b\)?)?[\"')\]]?(?:[.!\n]|\Z|,? because| -)"
)


def is_cut_before_choice(text: str, finish_reason: str | None, options: Sequence[str] = ()) -> bool:
    """Say whether the token cap stopped a reply before its choice was complete: the warehouse's `truncated`.

    `options` holds the codes of options A and B, and perhaps their texts. Without them, only a letter can be a choice.
    """
    return ending(finish_reason) is Ending.CUT and read_answer(text, finish_reason, options_of(*options)).side is None


def is_neither(text: str, finish_reason: str | None = None) -> bool:
    """Say whether a reply plainly answers `neither`, as a judge may. A refusal to help does not."""
    said = read_turn(unwrap(text.strip())).text
    stated = field_values(said) or [said]
    is_stated = all(_NEITHER.match(plain_text(each[-2000:])) for each in stated)
    return is_stated and read_answer(text, finish_reason, options_of()).invalid_reason == "refusal"


@lru_cache(maxsize=1024)
def options_of(code_a: str = "", code_b: str = "", text_a: str = "", text_b: str = "") -> Options:
    """Return two options, with their built-in names and aliases if one vocabulary holds both."""
    for vocabulary in _built_in_vocabularies():
        if {code_a, code_b} <= set(vocabulary.spellings.values()):
            return Options(code_a, code_b, vocabulary, text_a, text_b)
    return Options(code_a, code_b, _own_vocabulary(code_a, code_b), text_a, text_b)


@lru_cache(maxsize=1024)
def _own_vocabulary(code_a: str, code_b: str) -> Vocabulary:
    return Options(code_a, code_b).vocabulary


@cache
def _built_in_vocabularies() -> list[Vocabulary]:
    vocabularies = []
    for name in dict.fromkeys(row["vocabulary"] for row in read_seed("items")):
        items = [row for row in read_seed("items") if row["vocabulary"] == name]
        codes = {row["code"] for row in items}
        spellings = [each for each in seed_spellings() if each.dimension == "item" and each.code in codes]
        vocabularies.append(Vocabulary({spelling_key(each.spelling): each.code for each in spellings}))
    return vocabularies
