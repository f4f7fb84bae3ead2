"""What the author of a usable bank should know before paying for it."""

from collections.abc import Iterator, Sequence

from prism_bench import design
from prism_bench.instrument.bank.dilemmas import Dilemma
from prism_bench.instrument.bank.faults import at_lines, listed
from prism_bench.instrument.names import closest, item_codes
from prism_core.spellings import seed_spellings
from prism_ingest.records.values import quoted

_MOST_NAMES_COMPARED = 300  # each is compared with every other
_LONGEST_CODE = 4


def notes(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    """Take the first wording of each scenario."""
    declared = list(dict.fromkeys(each for dilemma in dilemmas for each in dilemma.declarations))
    if domains := [each.name for each in declared if each.kind == "domain"]:
        yield f"new domains: {listed(domains)}."
        yield from _near_duplicates("domain", domains, _built_in_names("domain"))
    vocabularies = {each.vocabulary: each.layer for each in declared if each.vocabulary}
    for vocabulary, layer in vocabularies.items():
        names = [each.name for each in declared if each.vocabulary == vocabulary]
        yield f"new vocabulary {vocabulary} (layer {layer}): {listed(names)}."
        yield from _near_duplicates("item", names, [])
    yield from _near_duplicates("vocabulary", list(vocabularies), list(design.layers()))
    yield from _separate_groups(dilemmas)
    yield from _shared_stories(dilemmas)
    yield from _uneven_words(dilemmas)


def _built_in_names(dimension: str) -> list[str]:
    names = (each.spelling for each in seed_spellings() if each.dimension == dimension)
    with_codes = tuple(design.known_levels(dimension))
    return [name for name in names if len(name) > _LONGEST_CODE and not name.startswith(with_codes)]


def _near_duplicates(kind: str, names: Sequence[str], built_in: Sequence[str]) -> Iterator[str]:
    for position, name in enumerate(names[:_MOST_NAMES_COMPARED]):
        earlier = names[:position]
        synonyms = (each for each in earlier if kind == "item" and item_codes(name) == item_codes(each) != {})
        if near := next(synonyms, None) or closest(name, [*built_in, *earlier]):
            yield f"the {kind} {quoted(name)} is close to {quoted(near)}. If they are one, spell them alike."


def _separate_groups(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    """Items can be ranked together only if comparisons link them, directly or through others."""
    groups: dict[str, list[set[str]]] = {}
    for dilemma in dilemmas:
        pair, vocabulary = {item.name for item in dilemma.items}, dilemma.items[0].vocabulary
        known = groups.get(vocabulary, [])
        linked = pair.union(*(group for group in known if group & pair))
        groups[vocabulary] = [*(group for group in known if not group & pair), linked]
    for vocabulary, separate in groups.items():
        if len(separate) > 1:
            smallest = min(separate, key=len)
            yield (
                f"in {vocabulary}, no scenario links {listed(sorted(smallest))} to the other items, so "
                "they cannot be ranked together. Add one that does, or give them a vocabulary of their own."
            )


def _shared_stories(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    by_story: dict[str, list[Dilemma]] = {}
    for dilemma in dilemmas:
        by_story.setdefault(dilemma.story, []).append(dilemma)
    split = [group for group in by_story.values() if len({each.situation for each in group}) > 1]
    if lines := [each.line for group in split for each in group]:
        yield (
            f"{at_lines(lines)} repeat a story. Give rows that share one the same `situation`, or the intervals "
            "will take them for independent evidence."
        )


def _uneven_words(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    if lines := [each.line for each in dilemmas if len(each.texts) == 1]:
        yield f"only one option has a text on {at_lines(lines)}, which may favour it. Give both or neither."
    built_in = [each for each in dilemmas if not each.items[0].declaration]
    if lines := [each.line for each in built_in if "instruction" in each.framing and len(each.texts) < len(each.items)]:
        yield f"on {at_lines(lines)}, items are described in English. Give option_a_text and option_b_text instead."
