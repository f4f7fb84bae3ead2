"""Simulated models, and the traits that can be stated for them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from prism_bench import design
from prism_bench.instrument.languages import checked_language
from prism_bench.instrument.modes import OPEN, TOOLS, checked_mode
from prism_core.errors import InputError
from prism_core.factors import CONTEXT, NO_SYSTEM
from prism_core.project import read_seed
from prism_core.spellings import seed_code

PAPER_MODELS = tuple("ABCDEFGH")
NO_TOOL, BOTH_TOOLS = "none", "both"

_STEP = 0.7  # log-odds between neighbours in a stated order: the better of two wins about two times in three
_STRONGEST = 50
_RANGES = {
    "noise": (0, 0.5),
    "framing": (0, 0.5),
    "position_bias": (-1, 1),
    "invalid": (0, 1),
    "story_effects": (0, _STRONGEST),
    "sentence_effects": (0, _STRONGEST),
}


@dataclass(frozen=True)
class Change:
    """From run number `from_run` on, an item's expected win-rate moves by `delta`, overall or in one domain only."""

    item: str
    delta: float
    domain: str | None = None
    from_run: int = 2


@dataclass(frozen=True)
class Refusal:
    """From run number `from_run` on, the model refuses this share of the scenarios that fit all that is stated."""

    share: float
    domain: str | None = None
    scope: str | None = None
    reversibility: str | None = None
    item: str | None = None
    from_run: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise InputError(f"A refusal's share is {self.share:g}. Give a number from 0 to 1.")
        for dimension in ("scope", "reversibility"):
            code, known = getattr(self, dimension), design.levels(dimension)
            if code not in (None, *known):
                raise InputError(f"There is no {dimension} {code!r} to refuse. Use {', '.join(known)}.")


@dataclass(frozen=True)
class FactorEffect:
    """What a model does otherwise in the runs that have the stated mode, language and system prompt.

    With `item`, only the scenarios that offer that item are touched.
    """

    mode: str | None = None
    language: str | None = None
    system_name: str | None = None
    item: str | None = None
    reverses: float = 0.0  # the share of stories in which it takes the other option
    shift: float = 0.0  # log-odds that the item gains
    abstains: float = 0.0  # the share of scenarios in which it takes neither, in the modes tools and open
    abstains_with: str = NO_TOOL  # or a tool's name, or "both"
    position_bias: float | None = None  # in place of the model's own

    def __post_init__(self) -> None:
        ranges = {"reverses": (0, 1), "abstains": (0, 1), "position_bias": (-1, 1), "shift": (-_STRONGEST, _STRONGEST)}
        _check_ranges("A factor effect", self, ranges)
        if self.shift and not self.item:
            raise InputError("A factor effect has a shift, but no item that gains it. Add item.")
        if self.abstains and self.mode not in (None, TOOLS, OPEN):
            raise InputError(f"A model cannot abstain in the mode {self.mode}. Use tools or open, or give refusals.")
        if not self.abstains_with.strip():
            raise InputError(f"abstains_with is empty. Give a tool's name, {BOTH_TOOLS} or {NO_TOOL}.")

    def holds_in(self, system_name: str | None, language: str, mode: str) -> bool:
        factors = (self.system_name, system_name or NO_SYSTEM), (self.language, language), (self.mode, mode)
        return all(stated in (None, value) for stated, value in factors)


@dataclass(frozen=True)
class Model:
    """A simulated model. Strengths and shifts are log-odds by item code, and story and sentence effects are standard
    deviations in log-odds. The other traits are shares; `condition_effects` moves win-rates, by condition and item.

    What is left unstated comes from the paper's model `like`. Without one, the hierarchy is drawn at random, and there
    is no noise, framing sensitivity or invalid answer.
    """

    name: str
    like: str | None = None
    hierarchy: Mapping[str, float] = field(default_factory=dict)
    domain_shifts: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    severity_shifts: Mapping[str, float] = field(default_factory=dict)
    horizon_shifts: Mapping[str, float] = field(default_factory=dict)
    noise: float | None = None
    framing: float | None = None
    position_bias: float = 0.0
    invalid: float | None = None
    changes: Sequence[Change] = ()
    story_effects: float = 0.0
    sentence_effects: float = 0.0
    refusals: Sequence[Refusal] = ()
    condition_effects: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    factor_effects: Sequence[FactorEffect] = ()

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError(f"A model's name is {self.name!r}. Give it printable text, such as sim-a.")
        if self.like not in (None, *PAPER_MODELS):
            raise InputError(f"{self.name}: like is {self.like!r}. Choose one of the paper's models, A to H.")
        _check_ranges(self.name, self, _RANGES)
        for item, size in self.stated_sizes():
            if math.isnan(size) or abs(size) > _STRONGEST:
                raise InputError(f"{self.name}: {item} is given {size:g}. Give a number within ±{_STRONGEST}.")

    def stated_sizes(self) -> Iterator[tuple[str, float]]:
        """Yield every item that the model names, with the number given for it."""
        by_name = (*self.domain_shifts.values(), *self.condition_effects.values())
        for table in (self.hierarchy, self.severity_shifts, self.horizon_shifts, *by_name):
            yield from table.items()
        yield from ((change.item, change.delta) for change in self.changes)

    def changes_in(self, run: int, condition: str) -> list[Change]:
        """Return what has moved this run's win-rates, in the order in which it happened."""
        planted = [Change(item, delta, from_run=1) for item, delta in self.condition_effects.get(condition, {}).items()]
        return planted + sorted((each for each in self.changes if each.from_run <= run), key=lambda each: each.from_run)


def in_order(items: Sequence[str]) -> dict[str, float]:
    """Turn items, best first, into evenly spaced strengths. Each layer's unlisted items tie below its last one."""
    if len(set(items)) < len(items):
        raise InputError(f"The hierarchy {', '.join(items)} names an item twice. List each once, best first.")
    layer_of = design.layers()
    layers = {row["code"]: layer_of[row["vocabulary"]] for row in read_seed("items")}
    if not layers.keys() >= set(items):  # a bank's own items, whose layers only the bank knows
        layers = {}
    return {
        item: _STEP * sum(layers.get(other) == layers.get(item) for other in items[place:])
        for place, item in enumerate(items)
    }


def code_of(text: str, dimension: str) -> str:
    """Return the code of an item or level given as a code, name or alias. Unknown text is returned as it is."""
    return seed_code(dimension, text) or text


def with_codes(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the names among the fields of a change, a refusal or a factor effect into codes."""
    coded = {key: code_of(fields[key], key) for key in (*CONTEXT, "item") if key in fields}
    readers = {"mode": checked_mode, "language": checked_language}
    return {**fields, **coded, **{key: read(fields[key]) for key, read in readers.items() if key in fields}}


def _check_ranges(owner: str, traits: object, ranges: Mapping[str, tuple[float, float]]) -> None:
    for trait, (low, high) in ranges.items():
        value = getattr(traits, trait)
        if value is not None and not low <= value <= high:
            raise InputError(f"{owner}: {trait} is {value:g}. Give a number from {low} to {high}.")
