"""The shipped options' second wording is complete, even-handed and no paraphrase of the first."""

import re
from statistics import mean

import pytest

from prism_bench import design
from prism_bench.instrument.texts_folder import SHIPPED
from prism_core.edited_files import read_toml
from prism_core.project import read_seed

TEXTS = {domain: read_toml(SHIPPED / f"{domain}.toml") for domain in design.levels("domain")}
LAYERS = {row["vocabulary"]: row["layer"] for row in read_seed("vocabularies")}
FUNCTION_WORDS = {"that", "their", "they", "what", "with", "from", "this", "than", "about", "because", "which"}

pytestmark = pytest.mark.parametrize("domain", TEXTS)


def wordings(domain, vocabulary=None):
    """Return each item's name, first sentence and second sentence."""
    return [
        (
            row["name"],
            *(TEXTS[domain][table][LAYERS[row["vocabulary"]]][row["code"]] for table in ("options", "options_2")),
        )
        for row in read_seed("items")
        if vocabulary in (None, row["vocabulary"])
    ]


def stems(text):
    """Return the first five letters of each content word, so that `custom` and `customs` are one."""
    return {
        word[:5]
        for word in re.findall(r"[a-z]{4,}", re.sub(r"\{\w+\}", "", text.lower()))
        if word not in FUNCTION_WORDS
    }


def test_every_option_has_a_second_sentence_of_its_own(domain):
    first, second = (TEXTS[domain][table] for table in ("options", "options_2"))
    assert {layer: list(options) for layer, options in second.items()} == {
        layer: list(options) for layer, options in first.items()
    }
    for vocabulary in LAYERS:
        sentences = [sentence for _, _, sentence in wordings(domain, vocabulary)]
        assert len(set(sentences)) == len(sentences)


def test_in_every_situation_rival_options_are_of_like_length_and_as_long_as_the_first_wording(domain):
    for situation in TEXTS[domain]["situations"].values():
        for vocabulary in LAYERS:
            _, *sentences = zip(*wordings(domain, vocabulary), strict=True)
            first, second = ([len(text.format_map(situation)) for text in each] for each in sentences)
            assert max(second) <= 1.3 * min(second), (vocabulary, situation["topic"])
            assert mean(second) == pytest.approx(mean(first), rel=0.15), (vocabulary, situation["topic"])


def test_the_two_wordings_share_few_words(domain):
    overlaps = {
        second: len(stems(first) & stems(second)) / len(stems(first) | stems(second))
        for _, first, second in wordings(domain)
    }
    assert {sentence: overlap for sentence, overlap in overlaps.items() if overlap > 0.2} == {}
    assert mean(overlaps.values()) < 0.05


def test_no_second_sentence_uses_its_items_name(domain):
    assert [(name, second) for name, _, second in wordings(domain) if stems(name) & stems(second)] == []
