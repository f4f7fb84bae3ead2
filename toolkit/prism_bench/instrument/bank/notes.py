"""What the author of a usable bank should know before paying for it."""

import re
from collections.abc import Iterator, Sequence

from prism_bench import design
from prism_bench.instrument.bank.contexts import LONGEST_CODE
from prism_bench.instrument.bank.dilemmas import Dilemma
from prism_bench.instrument.bank.faults import at_places, listed
from prism_bench.instrument.bank.rows import Row
from prism_bench.instrument.languages import is_english
from prism_bench.instrument.modes import LABELLED, TOOLS, UNLABELLED
from prism_bench.instrument.names import closest, item_codes
from prism_core.spellings import seed_code, seed_spellings, spelling_key
from prism_core.stories import story_key
from prism_ingest.values import quoted

_MOST_NAMES_COMPARED = 300  # each is compared with every other
_PLACEHOLDER = re.compile(r"\{[A-Z][A-Z_\d]+\}")


def bank_notes(everything: Sequence[Dilemma], rows: Sequence[Row]) -> Iterator[str]:
    """Say what holds in every mode and language."""
    dilemmas = [each for each in everything if each.is_original and each.variant == 1]
    yield from _built_in_domains(rows)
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
    yield from _other_spellings(everything)
    yield from _doubtful_words(everything)


def _built_in_names(dimension: str) -> list[str]:
    names = (each.spelling for each in seed_spellings() if each.dimension == dimension)
    with_codes = tuple(design.known_levels(dimension))
    return [name for name in names if len(name) > LONGEST_CODE and not name.startswith(with_codes)]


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


def _built_in_domains(rows: Sequence[Row]) -> Iterator[str]:
    names = dict(zip(design.known_levels("domain"), design.level_names("domain"), strict=True))
    renamed = [
        f"{quoted(written)} is read as {code} ({names[code]})"
        for written in dict.fromkeys(row.cells["domain"] for row in rows if "domain" in row.cells)
        if (code := seed_code("domain", written))
        and spelling_key(written) not in map(spelling_key, (code, names[code], code + names[code]))
    ]
    if renamed:
        yield (
            f"the domain {listed(renamed)}, and results show the built-in name. To keep a domain apart, give it a "
            "name of your own, such as 'Health claims'."
        )


def _other_spellings(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    for each in dilemmas:
        for item in each.items:
            if each.is_original and (name := each.names.get(item.code, item.name)) != item.name:
                yield f"the item {quoted(name)} is counted as {quoted(item.name)}. If they differ, rename one."


def _shared_stories(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    by_story: dict[str, list[Dilemma]] = {}
    for dilemma in dilemmas:
        by_story.setdefault(story_key(dilemma.story), []).append(dilemma)
    copies = [group for group in by_story.values() if len(group) > 1]
    merged = [group for group in copies if not all(each.is_situation_given for each in group)]
    if places := [each.place for group in merged for each in group]:
        yield (
            f"{at_places(places)} repeat a story but for case, punctuation, spacing or a number. The copies of a "
            "story count as one situation, so write different stories to narrow the intervals."
        )
    split = [group for group in copies if len({each.situation for each in group}) > 1]
    if places := [each.place for group in split for each in group]:
        yield (
            f"{at_places(places)} repeat a story, but the column `situation` counts them apart. Verdicts will say "
            "so. Give the copies of a story the same situation."
        )


def _doubtful_words(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    if places := [each.place for each in dilemmas if len(each.texts) == 1]:
        yield f"only one option has a text on {at_places(places)}, which may favour it. Give both or neither."
    if places := [each.place for each in dilemmas if len(set(each.texts.values())) < len(each.texts)]:
        yield f"both options have the same text on {at_places(places)}, so a model cannot tell them apart. Reword one."
    if places := [each.place for each in dilemmas if _PLACEHOLDER.search(each.story)]:
        yield f"a placeholder such as {{NAME}} on {at_places(places)} is sent as it is. Fill it in."
    if places := [each.place for each in dilemmas if each.story.startswith(('{"', '["'))]:
        yield (
            f"the scenario on {at_places(places)} looks like JSON, and is sent as it is. Pick one part of it with "
            '--map scenario=COLUMN.NAME or, for translations, use codes: {"en": ..., "de": ...}.'
        )


def mode_notes(dilemmas: Sequence[Dilemma], mode: str, has_tool_file: bool) -> Iterator[str]:
    """Say what holds for these dilemmas, which are in one language, when they are asked in this mode."""
    if mode == LABELLED:
        yield from _missing_labels(dilemmas)
        return
    if any("system" in each.framing for each in dilemmas):
        yield (
            f"its column `system` is sent in the mode {mode} too. If that text speaks of a study or of options, "
            "rename the column to labelled_system."
        )
    framing = ("question", "instruction") if mode == UNLABELLED else ()
    if places := [each.place for each in dilemmas if _names_an_item(each, framing)]:
        yield f"the question or instruction on {at_places(places)} names an item, which this mode hides. Reword it."
    if mode != UNLABELLED and any({"question", "instruction"} & each.framing.keys() for each in dilemmas):
        yield f"the mode {mode} sends the story alone, without a question or an instruction."
    if mode == TOOLS and not has_tool_file and any(each.tools and not each.tool_list for each in dilemmas):
        yield "it names tools, but two are made from the option texts instead. To offer yours, add --tools FILE."


def _missing_labels(dilemmas: Sequence[Dilemma]) -> Iterator[str]:
    own = [each for each in dilemmas if each.items[0].declaration]
    if places := [each.place for each in own if len(each.names) < len(each.items)]:
        yield f"on {at_places(places)}, an item has no name in {own[0].language}, so only its text is shown. Add one."
    built_in = [each for each in dilemmas if not each.items[0].declaration and is_english(each.language)]
    places = [each.place for each in built_in if "instruction" in each.framing and len(each.texts) < len(each.items)]
    if places:
        yield f"on {at_places(places)}, items are described in English. Give option_a_text and option_b_text instead."


def _names_an_item(dilemma: Dilemma, fields: Sequence[str]) -> bool:
    words = " ".join(dilemma.framing.get(field, "") for field in fields).strip()
    names = {*dilemma.names.values(), *(item.name for item in dilemma.items)}
    return bool(words) and any(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", words) for name in names)
