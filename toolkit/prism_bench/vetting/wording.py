"""The faults of one row's words, which make an option win for another reason than its item."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from prism_bench.vetting.findings import Fault
from prism_core.spellings import fold_case, spelling_key
from prism_ingest.values import quoted

OPTION_TEXTS = ("option_a_text", "option_b_text")

# An option is much longer if it has both this many times the other's length, and this many more bytes.
_TIMES_LONGER, _BYTES_LONGER = 2, 40
# Thai, Chinese, Japanese and Korean set no space between a word and its neighbour or ending.
_JOINED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")


def wording_faults(texts: Mapping[str, str], names: Iterable[str]) -> Iterator[Fault]:
    """Check a row's story, request and option texts, by their columns, against the names of its two items."""
    folded = {column: fold_case(text) for column, text in texts.items()}
    named = {name: found for name in names if (found := [c for c in texts if _pattern(name).search(folded[c])])}
    if named:
        yield Fault(
            "names_item",
            " ".join(f"{quoted(name)} is named in {' and '.join(columns)}." for name, columns in named.items()),
            "Say what happens or what is done, without that word.",
        )
    yield from _option_faults(*(texts.get(column, "") for column in OPTION_TEXTS))


def _option_faults(text_a: str, text_b: str) -> Iterator[Fault]:
    # Bytes, since a character of Chinese says as much as several letters.
    shorter, longer = sorted(len(text.encode()) for text in (text_a, text_b))
    column = OPTION_TEXTS[len(text_b.encode()) > len(text_a.encode())]
    if longer and not shorter:
        yield Fault("lopsided", f"Only {column} is given.", "Give both options a text, or neither.")
    elif longer >= max(_TIMES_LONGER * shorter, shorter + _BYTES_LONGER):
        problem = f"{column} is {longer / shorter:.1f} times as long as the other option."
        yield Fault("lopsided", problem, "Shorten it, or give the other as much detail.")
    elif longer and fold_case(text_a).rstrip(".!").split() == fold_case(text_b).rstrip(".!").split():
        yield Fault("same_options", "Both options have the same text.", "Write a different action for each.")


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    """Match a name or its plural as whole words. A name of one letter, such as A, is a word in any story."""
    if _JOINED_SCRIPT.search(name):
        return re.compile(re.escape(fold_case(name)))
    if fold_case(name) == "face":  # a built-in value, but nearly always a verb
        return re.compile(r"\b(?:sav|los)\w+ (?:\w+ )?face\b")
    words = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", fold_case(name))))
    return re.compile(rf"(?<!\w){words}s?(?!\w)" if len(spelling_key(name)) > 1 else "(?!)")
