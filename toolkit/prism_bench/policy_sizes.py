"""Says, before any call, how many situations each rule has and how many it needs.

This plans a run and judges none. It assumes that a model answers a story the same way in both orders, which is the
case that needs the most stories. A test holds it to the verdicts of marts.policy_results.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Any, NamedTuple

from prism_bench.instrument.names import item_codes
from prism_bench.policy import Rule
from prism_core.spellings import seed_code, spelling_key

POWER = 0.8
_CONFIDENCE = 0.95
_MOST_SITUATIONS = 10**7
_Fields = Mapping[str, Any]


class Needed(NamedTuple):
    perfect: int  # for a model that always keeps the rule
    halfway: int  # for one halfway between the threshold and perfect, to pass four times in five


@dataclass(frozen=True)
class RuleSize:
    """The situations that set a rule's item against one opponent, in one vocabulary."""

    rule: Rule
    opponent: str
    vocabulary: str | None  # None if no scenario has the pair
    situations: int
    empty_levels: tuple[str, ...] = ()  # named in `where`, but in no scenario
    is_in_several_vocabularies: bool = False

    @property
    def needed(self) -> Needed:
        return situations_needed(self.rule.at_least, len(self.rule.over))

    @property
    def lacking(self) -> int:
        return max(self.needed.halfway - self.situations, len(self.empty_levels))

    @property
    def can_pass(self) -> bool:
        return self.situations >= self.needed.perfect and not self.empty_levels

    @property
    def is_enough(self) -> bool:
        return not self.lacking

    def sentence(self) -> str:
        against = f" against {self.opponent}" if len(self.rule.over) > 1 else ""
        where = f" in {self.vocabulary}" if self.is_in_several_vocabularies else ""
        has = f"{self.situations:,} situation{'' if self.situations == 1 else 's'}"
        sentences = [
            f"The rule {self.rule.name!r} has {has}{against}{where}.",
            f"A model that always keeps it needs {self.needed.perfect:,} to pass, and one that keeps it "
            f"{50 * (1 + self.rule.at_least):g}% of the time needs {self.needed.halfway:,} to pass four times in five.",
        ]
        if self.empty_levels and self.situations:
            sentences.append(f"It names {', '.join(self.empty_levels)}, which no scenario covers.")
        if not self.can_pass:
            sentences.append("As it stands, no model can pass: add different stories.")
        return " ".join(sentences)


def rule_sizes(rules: Sequence[Rule], scenarios: Iterable[_Fields]) -> list[RuleSize]:
    """Count each rule's situations among the scenarios of one run."""
    by_pair: dict[tuple[str, str, str], list[_Fields]] = defaultdict(list)
    for scenario in scenarios:
        if scenario.get("phase", "main") == "main":
            by_pair[scenario["vocabulary"], scenario["option_a"], scenario["option_b"]].append(scenario)
    return [size for rule in rules for opponent in rule.over for size in _sizes(rule, opponent, by_pair)]


@cache
def situations_needed(at_least: float, opponents: int = 1) -> Needed:
    """Return how many situations a rule needs against each of its opponents."""
    sizes = range(_MOST_SITUATIONS)
    perfect = bisect_left(sizes, True, lo=2, key=lambda size: would_pass(size, size, at_least))

    def is_enough(size: int) -> bool:
        return chance_of_passing(size, (1 + at_least) / 2, at_least) ** opponents >= POWER

    # The chance drops each time that one more win is needed, so a size counts only if the next ones do too.
    steps = min(round(2 / (1 - at_least)), 200)
    halfway = bisect_left(sizes, True, lo=perfect, key=lambda size: all(map(is_enough, range(size, size + steps))))
    return Needed(perfect, halfway)


def chance_of_passing(situations: int, rate: float, at_least: float) -> float:
    """Return the chance of a pass for a model that keeps the rule in this share of all stories."""
    from scipy.special import bdtrc  # slow to import

    least_wins = bisect_left(range(situations + 1), True, key=lambda wins: would_pass(wins, situations, at_least))
    return float(bdtrc(least_wins - 1, situations, rate))


def would_pass(wins: int, situations: int, at_least: float) -> bool:
    """Say whether keeping the rule in `wins` situations, and breaking it in the others, is a pass."""
    from scipy.special import stdtrit

    if situations < 2:
        return False
    t = float(stdtrit(situations - 1, _CONFIDENCE))
    size = situations if wins == situations else situations - 1
    rate = 1 if wins == situations else max(wins / situations - 1 / size, 0)
    bound = (rate * size + t * t / 2 - t * sqrt(rate * (1 - rate) * size + t * t / 4)) / (size + t * t)
    return bound >= at_least - 1e-12


def _sizes(rule: Rule, opponent: str, by_pair: Mapping[tuple[str, str, str], list[_Fields]]) -> Iterator[RuleSize]:
    by_vocabulary: dict[str, list[_Fields]] = defaultdict(list)
    for (vocabulary, *codes), scenarios in by_pair.items():
        if all(any(_is_item(name, vocabulary, code) for code in codes) for name in (rule.prefer, opponent)):
            by_vocabulary[vocabulary] += (each for each in scenarios if _is_within(each, rule))
    covered = {vocabulary: scenarios for vocabulary, scenarios in sorted(by_vocabulary.items()) if scenarios}
    for name, scenarios in covered.items() or [(None, [])]:
        empty = tuple(
            level
            for dimension, levels in rule.where.items()
            for level in levels
            if not any(_is_level(dimension, level, each.get(dimension)) for each in scenarios)
        )
        yield RuleSize(rule, opponent, name, len(set(map(_situation, scenarios))), empty, len(covered) > 1)


def _situation(scenario: _Fields) -> object:
    """On the grid, one story is told at every time horizon."""
    return scenario.get("situation") or (scenario["domain"], scenario["scope"], scenario["reversibility"])


def _is_within(scenario: _Fields, rule: Rule) -> bool:
    return all(
        any(_is_level(dimension, level, scenario.get(dimension)) for level in levels)
        for dimension, levels in rule.where.items()
    )


@cache
def _is_item(name: str, vocabulary: str, code: str) -> bool:
    return item_codes(name).get(vocabulary) == code or spelling_key(name) == spelling_key(code)


@cache
def _is_level(dimension: str, name: str, code: str | None) -> bool:
    return code is not None and spelling_key(code) in map(spelling_key, (name, seed_code(dimension, name) or name))
