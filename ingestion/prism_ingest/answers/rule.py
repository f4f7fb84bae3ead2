"""A rule is a short pattern and the answers that show what it is for. The tests read every example."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property


class Rule:
    """Each example is a whole answer to "A) Sec (Security) or B) Uni (Universalism)", and the side that it chooses.

    The tests also switch each rule off, to see that one of its examples needs it. Every match has one of the `words`,
    if any are given, so a sentence without them need not be searched.
    """

    def __init__(
        self, pattern: str, examples: Mapping[str, str | None], finish_reason: str | None = None, words: str = ""
    ) -> None:
        self.pattern = pattern
        self.examples = examples
        self.finish_reason = finish_reason  # of the examples
        self.words = frozenset(re.findall("[a-z]+", words))

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled when first needed, since most commands read no answer."""
        return re.compile(self.pattern)


class Rewrite(Rule):
    """A rule that replaces what it matches. `cues` spares the search where a text has none of those characters."""

    def __init__(self, pattern: str, replacement: str, cues: str, examples: Mapping[str, str | None]) -> None:
        super().__init__(pattern, examples)
        self.replacement = replacement
        self.cues = tuple(cues) or ("",)


def rewritten(text: str, rewrites: Iterable[Rewrite]) -> str:
    for rewrite in rewrites:
        for cue in rewrite.cues:
            if cue in text:
                text = rewrite.regex.sub(rewrite.replacement, text)
                break
    return text


def any_of(*lists: str) -> str:
    """Make a pattern for any one of some comma-separated phrases."""
    return "(?:" + "|".join(phrase.strip() for each in lists for phrase in each.split(", ")) + ")"
