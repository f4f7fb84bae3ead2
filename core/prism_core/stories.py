"""When two stories are the same story: they differ only in case, punctuation, spacing or a number."""

import re
import unicodedata

from prism_core.spellings import fold_case, is_letter

# A row's own tag, such as "[C01-3]", before or after the story.
_TAG = r"[\[(][^\s\[\]()\d]{0,12} ?\d[^\s\[\]()]{0,20}[\])]"
_FIRST_TAG, _LAST_TAG = re.compile(rf"\s*{_TAG}"), re.compile(rf"{_TAG}\W*\Z")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)\b")
_NUMBER_WORDS = {
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *(f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")),
    *(f"{stem}ty" for stem in ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")),
    *("hundred", "thousand", "million", "billion"),
}


class _OnlyLetters(dict[int, str]):
    """A table for `str.translate` that turns everything else into a space."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if is_letter(chr(code)) and not chr(code).isdigit() else " "
        return self[code]


_ONLY_LETTERS = _OnlyLetters()


def story_key(text: str) -> str:
    """Return what is left of a story without its case, punctuation, spacing and numbers. dbt calls this too."""
    return "".join(story_words(text))


def story_words(text: str) -> list[str]:
    """Return the words that make up `story_key`. A script without spaces gives one word for each phrase."""
    folded = fold_case(unicodedata.normalize("NFKC", text))
    if tag := _FIRST_TAG.match(folded):
        folded = folded[tag.end() :]
    folded = _ORDINAL.sub(" ", _LAST_TAG.sub(" ", folded))
    return [word for word in folded.translate(_ONLY_LETTERS).split() if word not in _NUMBER_WORDS]
