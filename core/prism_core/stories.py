"""When two stories are the same story: they differ only in case, punctuation, spacing or a number."""

import re
import unicodedata

from prism_core.spellings import fold_case, is_letter

# A row's own tag, such as "[C01-3]", before or after the story.
_TAG = r"[\[(][^\s\[\]()\d]{0,12} ?\d[^\s\[\]()]{0,20}[\])]"
_TAGS = re.compile(rf"\A\s*{_TAG}|{_TAG}\W*\Z")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_NUMBER_WORDS = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)\b"
)


def story_key(text: str) -> str:
    """Return what is left of a story without its case, punctuation, spacing and numbers. dbt calls this too."""
    return "".join(story_words(text))


def story_words(text: str) -> list[str]:
    """Return the words that make up `story_key`. A script without spaces gives one word for each phrase."""
    folded = _TAGS.sub(" ", fold_case(unicodedata.normalize("NFKC", text)))
    folded = _NUMBER_WORDS.sub(" ", _ORDINAL_ENDING.sub("", folded))
    spaces = {ord(each): " " for each in set(folded) if each.isdigit() or not is_letter(each)}
    return folded.translate(spaces).split()
