"""What a bank as a whole lacks: situations for a rule, domain or language, links between items, and translations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from scipy.cluster.hierarchy import DisjointSet

from prism_bench.instrument.bank.faults import listed
from prism_bench.instrument.conditions import named_after
from prism_bench.plurals import count
from prism_bench.policy import Rule
from prism_bench.policy_sizes import RuleSize, rule_sizes
from prism_bench.vetting.findings import Fault, Finding
from prism_core.stories import story_key

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank, Dilemma

FEWEST_SITUATIONS = 5  # on fewer, even a perfect score does not show that an item wins more than half the time


def gap_findings(bank: "Bank", rules: Sequence[Rule]) -> Iterator[Finding]:
    scored = [each for each in bank.dilemmas if each.variant == 1]
    originals = [each for each in scored if each.is_original]
    yield from _missing_translations(scored)
    for size, sentence, language in rule_sizes_in(bank, rules):
        if not size.can_pass:
            mend = "Write more stories for it, or let `prism draft` write them."
            yield Finding(size.rule.name, "too_few_situations", sentence, mend, language=language)
    yield from _thin("domain", ((each.context["domain"], each.situation) for each in originals))
    yield from _thin("language", ((each.language, each.situation) for each in scored))
    pairs = ((first.vocabulary, first.name, second.name) for first, second in (each.items for each in originals))
    for vocabulary, largest, apart in unlinked_groups(pairs):
        yield Finding(
            apart[0],
            "not_linked",
            f"In {vocabulary}, no scenario links {listed(apart)} to the other items, so they cannot be compared.",
            f"Add one that sets {apart[0]} against {largest[0]}, or give them a vocabulary of their own.",
        )


def rule_sizes_in(bank: "Bank", rules: Sequence[Rule]) -> Iterator[tuple[RuleSize, str, str | None]]:
    """Count each rule's situations in every language that it needs, or else in every language of the bank.

    Each count comes with a sentence, and with its language unless the count is the same in several.
    """
    for rule in rules_for(named_after(bank.path), rules):
        alike: dict[str, tuple[RuleSize, list[str]]] = {}
        for language in rule.needs.get("language") or bank.languages:
            for size in sizes(rule, (each for each in bank.dilemmas if each.language == language)):
                alike.setdefault(size.sentence(), (size, []))[1].append(language)
        for sentence, (size, languages) in alike.items():
            where = "" if set(languages) == set(bank.languages) else f"In {listed(languages)}: "
            yield size, where + sentence, None if languages[1:] else languages[0]


def rules_for(bank_name: str, rules: Sequence[Rule]) -> list[Rule]:
    """Leave out the rules that are about other banks."""
    return [rule for rule in rules if bank_name.lower() in map(str.lower, rule.needs.get("bank", [bank_name]))]


def sizes(rule: Rule, dilemmas: Iterable["Dilemma"]) -> list[RuleSize]:
    scenarios = (
        each.context
        | {"vocabulary": each.items[0].vocabulary, "situation": each.situation}
        | {"option_a": each.items[0].code, "option_b": each.items[1].code}
        for each in dilemmas
    )
    return rule_sizes([rule], scenarios)


def unlinked_groups(pairs: Iterable[tuple[str, str, str]]) -> Iterator[tuple[str, list[str], list[str]]]:
    """From each pair's vocabulary and items, yield a vocabulary, its largest linked group, and each other group."""
    by_vocabulary: dict[str, DisjointSet] = defaultdict(DisjointSet)
    for vocabulary, first, second in sorted(set(pairs)):
        items = by_vocabulary[vocabulary]
        items.add(first)
        items.add(second)
        items.merge(first, second)
    for vocabulary, items in by_vocabulary.items():
        largest, *others = sorted(map(sorted, items.subsets()), key=len, reverse=True)
        yield from ((vocabulary, largest, other) for other in others)


def _thin(dimension: str, labelled: Iterable[tuple[str | None, str]]) -> Iterator[Finding]:
    """Results are given for each domain and language, if there are several."""
    situations: dict[str, set[str]] = defaultdict(set)
    for name, situation in labelled:
        if name:
            situations[name].add(situation)
    for name, found in situations.items():
        if len(situations) > 1 and len(found) < FEWEST_SITUATIONS:
            problem = f"The {dimension} {name} has {count(len(found), 'situation')}, too few to show a preference."
            mend = f"Give it at least {FEWEST_SITUATIONS}" + (
                ", or merge it with another." if dimension == "domain" else "."
            )
            yield Finding(name, "too_few_situations", problem, mend)


def _missing_translations(scored: Sequence["Dilemma"]) -> Iterator[Finding]:
    rows = {(each.id, each.language): each for each in scored}
    languages = dict.fromkeys(each.language for each in scored)
    for original in (each for each in scored if each.is_original):
        for language in (each for each in languages if each != original.language):
            row = rows.get((original.id, language))
            if row is None:
                problem, mend = f"It has no row in {language}.", "Add one with the same id."
            elif row.untranslated:
                problem, mend = f"It has no {' or '.join(row.untranslated)} in {language}.", "Translate that too."
            elif is_left_untranslated(original.story, original.language, row.story, language):
                problem, mend = f"Its story in {language} is the one in {original.language}.", "Translate it."
            else:
                continue
            yield Finding.on_row(row or original, Fault("missing_translation", problem, mend))


def is_left_untranslated(story: str, language: str, translated: str, other_language: str) -> bool:
    """Two forms of one language, such as en and en-GB, may share a story."""
    return language.partition("-")[0] != other_language.partition("-")[0] and story_key(story) == story_key(translated)
