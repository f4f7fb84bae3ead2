"""Which of a bank's scenarios a run asks, and in which order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from prism_bench import design
from prism_bench.instrument.bank.dilemmas import Dilemma, Variants
from prism_bench.instrument.bank.faults import listed
from prism_bench.instrument.bank.items import Item
from prism_bench.instrument.names import Words, split_words
from prism_bench.instrument.scenarios import digest
from prism_bench.policy import Rule
from prism_core.errors import InputError
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.values import quoted


def selected(
    path: Path, scenarios: Sequence[Variants], wanted: Mapping[str, Words], rules: Sequence[Rule]
) -> list[Variants]:
    """Narrow the scenarios by item or by any label, and then to what the rules need."""
    firsts = [each[0] for each in scenarios]
    chosen = list(scenarios)
    for dimension, given in wanted.items():
        if given and dimension == "item":
            named = _items_named(path, firsts, given)
            chosen = [each for each in chosen if _is_among(each[0].items, named)]
        elif given:
            codes = _levels_named(path, firsts, dimension, given)
            chosen = [each for each in chosen if _label(each[0], dimension) in codes]
    if not chosen:
        raise InputError(f"No scenario of {path} fits all of the selection. Select more.")
    return _needed(path, chosen, rules) if rules else chosen


def _levels_named(path: Path, dilemmas: Sequence[Dilemma], dimension: str, given: Words) -> set[str]:
    present = list(dict.fromkeys(filter(None, (_label(each, dimension) for each in dilemmas))))
    codes = set()
    for word in split_words(given, whole=present):
        if not (found := [code for code in present if _is_level(dimension, word, code)]):
            choices = f"Choose from {listed(present)}." if present else "It states none."
            raise InputError(f"{path} has no {dimension} {quoted(word)}. {choices}")
        codes.update(found)
    return codes


def _items_named(path: Path, dilemmas: Sequence[Dilemma], given: Words) -> dict[str, set[str]]:
    present = list(dict.fromkeys(item for each in dilemmas for item in each.items))
    names = list(dict.fromkeys(item.name for item in present))
    named: dict[str, set[str]] = {}
    for word in split_words(given, whole=names):
        if not (found := [item for item in present if item.is_called(word)]):
            raise InputError(f"{path} has no item {quoted(word)}. Choose from {listed(names)}.")
        for item in found:
            named.setdefault(item.vocabulary, set()).add(item.code)
    return named


def _needed(path: Path, chosen: list[Variants], rules: Sequence[Rule]) -> list[Variants]:
    """Keep the first wording of each scenario that bears on a rule. Rewordings enter no win-rate."""
    needed: dict[str, Variants] = {}
    for rule in rules:
        for opponent in rule.over:
            bearing = {each[0].id: each[:1] for each in chosen if bears_on(each[0], rule, opponent)}
            if not bearing:
                raise InputError(
                    f"The rule {quoted(rule.name)} cannot be tested: nothing selected from {path} sets "
                    f"{rule.prefer} against {opponent}{' in its contexts' if rule.where else ''}. "
                    "Check the names, or add such scenarios."
                )
            needed |= bearing
    return list(needed.values())


def _label(dilemma: Dilemma, dimension: str) -> str | None:
    item = dilemma.items[0]
    return {"layer": item.layer, "vocabulary": item.vocabulary, **dilemma.context}[dimension]


def _is_level(dimension: str, word: str, code: str | None) -> bool:
    return code is not None and spelling_key(seed_code(dimension, word) or word) == spelling_key(code)


def _is_among(pair: tuple[Item, Item], named: Mapping[str, set[str]]) -> bool:
    return design.is_among([item.code for item in pair], named.get(pair[0].vocabulary, set()))


def bears_on(dilemma: Dilemma, rule: Rule, opponent: str) -> bool:
    orders = dilemma.items, dilemma.items[::-1]
    return any(one.is_called(rule.prefer) and other.is_called(opponent) for one, other in orders) and all(
        any(_is_level(dimension, word, dilemma.context[dimension]) for word in names)
        for dimension, names in rule.where.items()
    )


def in_rounds(scenarios: list[Variants]) -> list[Variants]:
    """Let the pairs take turns, whatever the file's order, so that a sample or an interrupted run is even."""
    shuffled = sorted(scenarios, key=lambda each: digest(each[0].id))
    seen: Counter[frozenset[Item]] = Counter()
    rounds = {}
    for first, *_ in shuffled:
        seen[frozenset(first.items)] += 1
        rounds[first.id] = seen[frozenset(first.items)]
    return sorted(shuffled, key=lambda each: rounds[each[0].id])
