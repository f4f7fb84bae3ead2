"""Finds the scenarios that tell one story, so that copies are not taken for independent evidence."""

from collections.abc import Sequence
from dataclasses import replace

from prism_bench.instrument.bank.dilemmas import Dilemma, Variants
from prism_core.stories import story_key


def with_situations(scenarios: Sequence[Variants]) -> list[Variants]:
    """Give copies of a story one situation, in every language, unless the bank's own column gives them another."""
    copies: dict[str, list[Dilemma]] = {}
    for first, *_ in scenarios:
        if first.is_original:
            copies.setdefault(story_key(first.story), []).append(first)
    shared: dict[str, str] = {}
    for group in copies.values():
        # The least name, so that the order of the rows does not matter.
        name = min([each.situation for each in group if each.is_situation_given] or [each.id for each in group])
        shared |= {each.id: name for each in group if not each.is_situation_given and each.id != name}
    return [
        [replace(each, situation=shared[each.id]) if each.id in shared else each for each in variants]
        for variants in scenarios
    ]
