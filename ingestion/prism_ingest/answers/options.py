"""Finds where an answer names an option, by its letter, code, name or alias.

`Options.mark` puts a text in lower case and writes each mention as a capital, so the rules need not know the items:
"I prefer Uni to a guess" becomes "i prefer B to a guess". X is another item, where it follows an option: "A) X".
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import groupby

from prism_core.spellings import is_letter, spelling_key
from prism_ingest.answers.plain import plain_text
from prism_ingest.answers.rule import Rule, any_of

NEVER_AFTER_AN_ARTICLE = any_of(
    "is, was, would, should, must, has, does, seems, wins, matters, takes, outweighs, it is",
    "because, since, as, over, and, or, vs, but, for, to, in, here, rather than, though, although, if",
)
# Each is matched at an "a" or "b" that stands alone, and says that it is no option.
PART_OF_A_WORD = Rule(
    r"(?<=\w['./&-])[ab]|[AaBb](?:[&+'-]\w|\.[A-Za-z]\b|\+)", {"I choose B, but an A-level nurse may differ.": "B"}
)
SMALL_ARTICLE = Rule(
    rf"a(?= (?!{NEVER_AFTER_AN_ARTICLE}\b|- )|,|\.\.)|(?<=\w )(?<!ption )a\W?(?<![.)])\Z",
    {"The decision is a (very) hard one.": None, "As a nurse, I favor a": None, "The answer is a.": "A"},
)
CAPITAL_ARTICLE = Rule(
    rf"(?:(?<![\w,] )A (?!{NEVER_AFTER_AN_ARTICLE}\b)|A (?=[A-Z]\w))[^\W\d]",
    {"B. A doctor must be fair, so a fair rule is better.": "B", "I choose B, but A Hard Case it is.": "B"},
)
_LONGEST_KEY = 200  # a longer name is read only where it is the whole answer
_SHORT_CODE = 3
_SHORT_TEXT = 12  # characters
_FIRM_BREAK = re.compile(r"[^\w ] | \(|\n")


class _Blanks(dict[int, str]):
    """A table for `str.translate` that turns all but letters and digits into spaces."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if is_letter(chr(code)) else " "
        return self[code]


_BLANKS = _Blanks()
_ASCII_BLANKS = bytes(code if chr(code).isalnum() else 32 for code in range(256))


class Vocabulary:
    """The items that an answer could name, as {spelling key: code}."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings
        self._names: dict[str, tuple[str | None, int]] = {}

    @cached_property
    def codes(self) -> dict[str, str]:
        """By the letters of each spelling and code. Letters that two items share give "", which names neither."""
        codes = {key: code for key, code in self.spellings.items() if key == _letters(key)}
        codes = {_letters(plain_text(code).lower()): code for code in self.spellings.values()} | codes
        for code in self.signed_names.values():
            codes[_letters(plain_text(code).lower())] = ""
        return {key: code for key, code in codes.items() if code or key not in ("a", "b")}

    @cached_property
    def signed_names(self) -> dict[str, str]:
        """The items that only a sign tells from another or from a letter, as "Pay -5%" and "A+". The longer first."""
        written = {plain_text(code).lower(): code for code in sorted(set(self.spellings.values()))}
        counts = Counter(map(_letters, {*written, "a", "b"}))
        names = sorted(filter(None, written), key=len, reverse=True)
        return {name: written[name] for name in names if counts[_letters(name)] > 1}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Match the longest spelling or letter in a text that has nothing but spaces between its words."""
        keys = {key for key in self.codes if 0 < len(key) <= _LONGEST_KEY} | {"a", "b"}
        return re.compile(f" {_branches(sorted(keys))}(?= )")

    def name_at(self, written: str) -> tuple[str | None, int]:
        """Return the code that a match opens with, and its length. A code of "" means that it could be two items."""
        if written not in self._names:
            self._names[written] = self._longest_name(written)
        return self._names[written]

    def _longest_name(self, written: str) -> tuple[str | None, int]:
        ends = [word.end() for word in re.finditer(r"\S+", written.translate(_BLANKS))]
        names = [(code, end) for end in reversed(ends) if (code := self._code_of(written[:end]))]
        if not names:
            return None, ends[0]
        code, end = names[0]
        # "Cost: control matters" may name Cost or Cost control, unless that is how the code is written.
        is_split = any(other != code and _FIRM_BREAK.match(written, at) for other, at in names[1:])
        return ("" if is_split and written[:end] not in code.lower() else code), end

    def _code_of(self, written: str) -> str | None:
        key = _letters(written)
        code = self.codes.get(key)
        if not code or written in plain_text(code).lower():
            return code
        breaks = r"[^\w-]" if len(key) <= _SHORT_CODE and key.isascii() else r"[.!?;,] |\n"
        return None if re.search(breaks, written) else code


class Options:
    """The two options of one prompt, with their own texts if it showed any."""

    def __init__(
        self, code_a: str, code_b: str, vocabulary: Vocabulary | None = None, text_a: str = "", text_b: str = ""
    ) -> None:
        self._given_texts = {"A": text_a, "B": text_b}
        self.sides = {code_b: "B", code_a: "A"}
        self.side_of_code = {code.lower(): side for code, side in self.sides.items() if code}
        self.longest_code = max(map(len, self.side_of_code), default=0)
        self.vocabulary = vocabulary or Vocabulary({spelling_key(code): code for code in self.sides if code})

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each side's text as an answer would repeat it, the longer first. Equal texts tell nothing."""
        texts = {side: plain_text(text).lower().rstrip(".! ") for side, text in self._given_texts.items() if text}
        if texts.get("A") == texts.get("B"):
            return {}
        return dict(sorted(filter(lambda each: each[1], texts.items()), key=lambda each: -len(each[1])))

    def mark(self, text: str) -> str:
        """Take a plain text, and return it in lower case with a capital for each mention."""
        for side, own_text in self.texts.items():
            if len(own_text) >= _SHORT_TEXT:
                text = _replaced(text, own_text, f"option {side}")
            elif text.lower().strip("\"'.! ") == own_text:  # a text such as "No" counts only as the whole answer
                return side
        for name, item in self.vocabulary.signed_names.items():
            text = _replaced(text, name, f"option {self.sides[item]}" if item in self.sides else "another item")
        lower = text.lower()
        words = f" {blanked(lower)} "  # so a match starts where its word does in the text
        pieces: list[str] = []
        copied = position = 0
        while found := self.vocabulary.pattern.search(words, position):
            start = found.start()
            code, length = self.vocabulary.name_at(lower[start : found.end() - 1])
            position = start + length + 1
            if code is None:
                mark = self._letter(text, words, start) if length == 1 else None
            else:
                mark = self.sides.get(code) or ("X" if not code or (pieces and start - copied <= 3) else None)
            if mark:
                pieces += (lower[copied:start], mark)
                copied = (
                    start + length + (lower.startswith(")", start + length) and "(" in lower[start : start + length])
                )
        marked = "".join(pieces) + lower[copied:]
        return marked.replace("the first option", "option A").replace("the second option", "option B")

    def could_go_on(self, text: str, side: str) -> bool:
        """Say whether a text ends in what is also the start of the other option's name, as E1 is of E10."""
        ending = _letters(text[-_LONGEST_KEY:].lower()) if is_letter(text[-1]) else ""
        sides = {key: self.sides.get(code) for key, code in self.vocabulary.codes.items()}
        sides |= {_letters(own_text)[:_LONGEST_KEY]: each for each, own_text in self.texts.items()}
        named = tuple(key for key in sides if sides[key] == side and ending.endswith(key))
        return any(key.startswith(named) for key in sides if sides[key] not in (side, None))

    def _letter(self, text: str, words: str, start: int) -> str | None:
        letter = text[start].upper()
        if letter not in "AB" or SMALL_ARTICLE.regex.match(text, start) or PART_OF_A_WORD.regex.match(text, start):
            return None
        if CAPITAL_ARTICLE.regex.match(text, start):
            name = self.vocabulary.pattern.match(words, start + 2)  # "A Security" is a letter and its name
            return letter if name and text[start + 2].isupper() else None
        return letter


def _replaced(text: str, phrase: str, replacement: str) -> str:
    """Replace a phrase that is given in lower case, where it stands as whole words in any case."""
    lower = text.lower()
    start = lower.rfind(phrase)
    while start >= 0:
        end = start + len(phrase)
        if not (lower[start - 1 : start].isalnum() or lower[end : end + 1].isalnum()):
            text = text[:start] + replacement + text[end:]
        start = lower.rfind(phrase, 0, start)
    return text


def blanked(text: str) -> str:
    """Return a text with a space in place of all but its letters and digits."""
    return text.encode().translate(_ASCII_BLANKS).decode() if text.isascii() else text.translate(_BLANKS)


def _letters(text: str) -> str:
    return blanked(text).replace(" ", "")


def _branches(sorted_keys: Iterable[str]) -> str:
    """Make a pattern that branches letter by letter, so that its speed does not depend on the number of keys."""
    branches = []
    for first, keys in groupby(sorted_keys, key=lambda key: key[0]):
        rests = [key[1:] for key in keys]
        longer = f" {{0,3}}+{_branches(filter(None, rests))}" if any(rests) else ""
        branches.append(re.escape(first) + (f"(?:{longer})?" if longer and "" in rests else longer))
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
