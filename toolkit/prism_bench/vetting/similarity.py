"""Finds stories that repeat another, also with other names and numbers.

Stories are compared by the words of their `story_key`, so all that count as one situation are found. MinHash picks
the few that share phrases with a story, and RapidFuzz then measures how many words they share.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from datasketch import MinHash, MinHashLSH
from rapidfuzz import process
from rapidfuzz.distance import Indel
from xxhash import xxh32_intdigest

from prism_core.stories import story_key, story_words

# The share of their words that two stories have in common: in the same order, or in any.
_SIMILAR, _SIMILAR_IN_ANY_ORDER = 0.8, 0.9

# Two stories are compared if they agree on all three hashes of any band. Nearly all that are this similar do.
_BANDS, _HASHES_IN_A_BAND = 40, 3
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+|\n|(?<=。)")
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\u0e00-\u0eff\u3040-\u9fff]+")
_PRONOUNS = dict.fromkeys(("she", "him", "her", "his", "hers", "himself", "herself"), "he")
_NOUNS_ARE_CAPITALISED = ("de", "lb")
_SHORTEST_STORY = 12  # words

_Words = tuple[str, ...]


class StoryIndex:
    """Stories in one language. Sentences that most of `bank` shares, such as a role, are left out of comparisons."""

    def __init__(self, language: str, bank: Iterable[str] = ()) -> None:
        self._hides_names = language.partition("-")[0] not in _NOUNS_ARE_CAPITALISED
        self._sentences_by_story: dict[str, list[_Words]] = {}
        stories = [self._sentences(story) for story in set(bank)]
        counts = Counter(sentence for story in stories for sentence in set(story))
        self._preamble = {sentence for sentence, count in counts.items() if count > max(4, len(stories) / 2)}
        self._empty = MinHash(_BANDS * _HASHES_IN_A_BAND, hashfunc=xxh32_intdigest)
        self._buckets = MinHashLSH(num_perm=_BANDS * _HASHES_IN_A_BAND, params=(_BANDS, _HASHES_IN_A_BAND))
        self._letters: dict[str, str] = {}
        self._by_key: dict[str, str] = {}
        self._stories: list[tuple[str, tuple[str, str]]] = []  # each one's name, and its words as told and sorted

    def add(self, name: str, story: str) -> str | None:
        """Return the name of an earlier story that this one repeats. If there is none, keep it under its own."""
        key = story_key(story)
        if key in self._by_key:
            return self._by_key[key]
        words = self._words(story)
        # With one letter for each word, RapidFuzz compares words at the speed of letters.
        coded = "".join(self._letters.setdefault(word, chr(len(self._letters) % sys.maxunicode)) for word in words)
        hashes = self._empty.copy()
        hashes.update_batch([f"{one} {other}".encode() for one, other in pairwise(("", *words, ""))])
        forms = coded, "".join(sorted(coded))
        near = [self._stories[number] for number in sorted(self._buckets.query(hashes))]
        for form, least in enumerate((_SIMILAR, _SIMILAR_IN_ANY_ORDER)):
            others = [each[form] for _, each in near]
            if found := process.extractOne(
                forms[form], others, scorer=Indel.normalized_similarity, score_cutoff=least - 1e-6
            ):
                return self._by_key.setdefault(key, near[found[2]][0])
        self._buckets.insert(len(self._stories), hashes, check_duplication=False)
        self._by_key[key] = name
        self._stories.append((name, forms))
        return None

    def _words(self, story: str) -> list[str]:
        sentences = self._sentences(story)
        own = [word for sentence in sentences if sentence not in self._preamble for word in sentence]
        return own if len(own) >= _SHORTEST_STORY else [word for sentence in sentences for word in sentence]

    def _sentences(self, story: str) -> list[_Words]:
        if story not in self._sentences_by_story:
            sentences = _SENTENCE_END.split(story)
            names = _names(sentences) if self._hides_names else set()
            self._sentences_by_story[story] = [
                tuple(_PRONOUNS.get(word, word) for word in _words(sentence) if word not in names)
                for sentence in sentences
            ]
        return self._sentences_by_story[story]


def _names(sentences: list[str]) -> set[str]:
    """A name has a capital inside a sentence. If most words have one, the story is only in title case."""
    inner = [word for sentence in sentences for word in _WORD.findall(sentence)[1:]]
    names = [word for word in inner if word[0].isupper() and len(word) > 1]
    return set(story_words(" ".join(names))) if 2 * len(names) < len(inner) else set()


def _words(sentence: str) -> list[str]:
    """In a script without spaces, each character stands for a word."""
    words = story_words(sentence)
    return words if sentence.isascii() else [piece for word in words for piece in _UNSPACED.findall(word)]
