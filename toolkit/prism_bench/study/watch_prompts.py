"""Which prompts each step of a watch asks. The same plan always gives the same ones, so a step can be resumed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from prism_bench.collector.records import prompt_hash
from prism_bench.instrument import Scenario
from prism_bench.study.watch_plan import Plan, Step

_CHECK_SHARE = 0.12  # of a full run's calls
# A small design needs a larger share, or no check could see a shift of ten points.
_LEAST_CALLS_AN_ITEM = 36
_LARGEST_CHECK_SHARE = 0.25
# Up to this many prompts, asking them all costs little, and a part of them would miss even a large shift.
_SMALL_DESIGN = 500
_MOST_REPEATS = 4  # of one undecided prompt in a check; the slice gets what that leaves
_REFERENCE_CALLS = 6  # for each call in a check


class Ask(NamedTuple):
    number: int  # the prompt's place among the full run's
    repeat: int
    role: str


def is_small(scenarios: Sequence[Scenario]) -> bool:
    """Whether a check of this design would be too thin to be worth its saving."""
    return len(scenarios) <= _SMALL_DESIGN or _calls_needed(scenarios) > _LARGEST_CHECK_SHARE * len(scenarios)


def _calls_needed(scenarios: Sequence[Scenario]) -> int:
    items = {(each["vocabulary"], each[option]) for each in scenarios for option in ("option_a", "option_b")}
    return _LEAST_CALLS_AN_ITEM * len(items)


class WatchPrompts:
    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        self._scenarios = scenarios
        self._hashes = {number: prompt_hash(each) for number, each in enumerate(scenarios) if each["phase"] == "main"}
        # Hash order is as good as random, and any stretch of this order covers pairs and domains evenly.
        shuffled = sorted(self._hashes, key=self._hashes.__getitem__)
        by_domain = _interleaved(shuffled, lambda number: (self._pair(number), scenarios[number].get("domain")))
        self._order = _interleaved(by_domain, self._pair)
        least = min(_calls_needed(scenarios), _LARGEST_CHECK_SHARE * len(scenarios))
        self.check_calls = max(1, int(max(_CHECK_SHARE * len(scenarios), least)))

    def scenarios(self, plan: Plan) -> list[Scenario]:
        if plan.step is Step.FULL:
            return list(self._scenarios)
        return [
            {**self._scenarios[ask.number], "repeat": ask.repeat, "watch_role": ask.role} for ask in self.asks(plan)
        ]

    def asks(self, plan: Plan) -> list[Ask]:
        """Return the prompts of a search, a reference or a check."""
        if plan.step is Step.SEARCH:
            return [Ask(number, 1, "search") for number in self._hashes]
        found = [number for number in self._order if self._hashes[number] in plan.undecided]
        calls = min(self.check_calls // 2, _MOST_REPEATS * len(found))
        repeated = [found[call % len(found)] for call in range(calls)]
        if plan.step is Step.REFERENCE:
            return _numbered(repeated * _REFERENCE_CALLS, "reference", first_repeat=1)
        size = min(self.check_calls - calls, len(self._order))
        start = plan.checks_done * size
        # The slice is a fair sample, so it may have undecided prompts too. Their other calls are numbered after it.
        in_slice = [Ask(self._order[place % len(self._order)], 1, "slice") for place in range(start, start + size)]
        # Records call an undecided prompt a border prompt, as the literature does.
        return in_slice + _numbered(repeated, "border", first_repeat=2)

    def most_reference_calls(self) -> int:
        return self.check_calls // 2 * _REFERENCE_CALLS

    def _pair(self, number: int) -> Hashable:
        scenario = self._scenarios[number]
        return scenario["vocabulary"], frozenset((scenario["option_a"], scenario["option_b"]))


def _interleaved(numbers: Sequence[int], group_of: Callable[[int], Hashable]) -> list[int]:
    """Spread each group evenly over the whole, and keep the order within it."""
    groups = defaultdict(list)
    for number in numbers:
        groups[group_of(number)].append(number)
    places = {
        number: (place + (turn + 0.5) / len(groups)) / len(members)
        for turn, members in enumerate(groups.values())
        for place, number in enumerate(members)
    }
    return sorted(numbers, key=places.__getitem__)


def _numbered(numbers: Sequence[int], role: str, first_repeat: int) -> list[Ask]:
    next_repeat: dict[int, int] = defaultdict(lambda: first_repeat)
    asks = []
    for number in numbers:
        asks.append(Ask(number, next_repeat[number], role))
        next_repeat[number] += 1
    return asks
