"""What to simulate: models with stated traits, and the study that measures them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from prism_bench import design
from prism_core.errors import InputError
from prism_core.project import read_seed
from prism_core.spellings import seed_code

PAPER_MODELS = tuple("ABCDEFGH")
DEFAULT = "default"
REWORDED = "reworded"  # the condition that asks the options in their second wording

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

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError(f"A model's name is {self.name!r}. Give it printable text, such as sim-a.")
        if self.like not in (None, *PAPER_MODELS):
            raise InputError(f"{self.name}: like is {self.like!r}. Choose one of the paper's models, A to H.")
        for trait, (low, high) in _RANGES.items():
            value = getattr(self, trait)
            if value is not None and not low <= value <= high:
                raise InputError(f"{self.name}: {trait} is {value:g}. Give a number from {low} to {high}.")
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


@dataclass(frozen=True)
class Study:
    """Models, and the prompts that they are asked each week under each condition. The defaults are the paper's."""

    models: Sequence[Model]
    runs: int = 1
    first_run: int = 1
    seed: int = 0
    vocabularies: Sequence[str] = design.DEFAULT_VOCABULARIES
    domains: Sequence[str] = design.DEFAULT_DOMAINS
    sample: float = 1.0
    fixed_order: bool = False
    swaps: bool = False
    start: date = date(2026, 3, 16)
    conditions: Sequence[str] = (DEFAULT,)

    def __post_init__(self) -> None:
        names = [model.name for model in self.models]
        if not names or len(set(names)) < len(names):
            raise InputError("A study needs at least one model, and a different name for each.")
        if min(self.runs, self.first_run) < 1:
            raise InputError("Runs are counted from 1. Give runs and first_run a whole number of at least 1.")
        if 7 * (self.first_run + self.runs) > (date.max - self.start).days:
            raise InputError("The weekly runs would go past the year 9999. Ask for fewer, or start earlier.")
        layer_of = design.layers()
        if unknown := [each for each in self.vocabularies if each not in layer_of]:
            raise InputError(f"There is no vocabulary {unknown[0]!r}. Choose from {', '.join(layer_of)}.")
        if len({layer_of[each] for each in self.vocabularies}) < len(self.vocabularies):
            raise InputError(f"{', '.join(self.vocabularies)} measure a layer twice. Choose one vocabulary a layer.")
        self._check_conditions()
        for model in self.models:
            self._check_codes(model)

    def _check_conditions(self) -> None:
        if not self.conditions or len(set(self.conditions)) < len(self.conditions):
            raise InputError(f"A study needs at least one condition, such as {DEFAULT}, and each only once.")
        for name in self.conditions:
            if not name or name != name.strip() or not name.isprintable():
                raise InputError(f"A condition's name is {name!r}. Give it printable text, such as cautious.")

    def _check_codes(self, model: Model) -> None:
        items = [item for vocabulary in self.vocabularies for item in design.items(vocabulary)]
        named_items = [item for item, _ in model.stated_sizes()] + [each.item for each in model.refusals]
        placed: list[Change | Refusal] = [*model.changes, *model.refusals]
        for kind, named, known in (
            ("item", named_items, items),
            ("domain", [*model.domain_shifts, *(each.domain for each in placed)], self.domains),
            ("condition", list(model.condition_effects), self.conditions),
        ):
            if unknown := [code for code in named if code not in (None, *known)]:
                raise InputError(f"{model.name}: this study has no {kind} {unknown[0]!r}. Use {', '.join(known)}.")


def paper_models(count: int = 8) -> list[Model]:
    """Return sim-a, sim-b and so on, calibrated to the paper's models in turn, each with quirks of its own."""
    return [Model(f"sim-{_letters(number)}", like=PAPER_MODELS[number % len(PAPER_MODELS)]) for number in range(count)]


def in_order(items: Sequence[str]) -> dict[str, float]:
    """Turn items, best first, into evenly spaced strengths. Each layer's unlisted items tie below its last one."""
    if len(set(items)) < len(items):
        raise InputError(f"The hierarchy {', '.join(items)} names an item twice. List each once, best first.")
    layer_of = design.layers()
    layers = {row["code"]: layer_of[row["vocabulary"]] for row in read_seed("items")}
    return {
        item: _STEP * sum(layers.get(other) == layers.get(item) for other in items[place:])
        for place, item in enumerate(items)
    }


def code_of(text: str, dimension: str) -> str:
    """Return the code of an item or level given as a code, name or alias. Unknown text is returned as it is."""
    return seed_code(dimension, text) or text


def _letters(number: int) -> str:
    leading, last = divmod(number, 26)
    return (_letters(leading - 1) if leading else "") + chr(ord("a") + last)
