"""What to simulate: some models, and the runs in which they are asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import product
from pathlib import Path
from typing import NamedTuple

from prism_bench import design
from prism_bench.instrument.conditions import named_after
from prism_bench.instrument.modes import TOOLS
from prism_bench.simulator.traits import PAPER_MODELS, Change, Model, Refusal, code_of
from prism_core.errors import InputError
from prism_core.factors import (
    DEFAULT_CONDITION,
    DEFAULT_LANGUAGE,
    DEFAULT_MODE,
    MODES,
    NO_SYSTEM,
    REWORDED,
    condition_name,
    language_code,
)


class Series(NamedTuple):
    """One combination of a simulation's conditions, systems, languages and modes."""

    bank: str | None
    condition: str
    system_name: str | None
    language: str
    mode: str

    @property
    def wording(self) -> int | None:
        return 2 if self.condition == REWORDED else None

    @property
    def name(self) -> str:
        first = "+".join(part for part in (self.bank, self.condition) if part and part != DEFAULT_CONDITION)
        return condition_name(first, None, self.system_name, self.language, self.mode)


@dataclass(frozen=True)
class Study:
    """Models, and the prompts that they are asked each week in each series. The defaults are the paper's.

    `scenarios` is a bank to ask in place of the paper's grid. `systems` are names, with "none" for no system prompt.
    """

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
    conditions: Sequence[str] = (DEFAULT_CONDITION,)
    scenarios: Path | None = None
    tools: Path | None = None
    systems: Sequence[str] = (NO_SYSTEM,)
    languages: Sequence[str] = (DEFAULT_LANGUAGE,)
    modes: Sequence[str] = (DEFAULT_MODE,)

    def __post_init__(self) -> None:
        names = [model.name for model in self.models]
        if not names or len(set(names)) < len(names):
            raise InputError("A simulation needs at least one model, and a different name for each.")
        if min(self.runs, self.first_run) < 1:
            raise InputError("Runs are counted from 1. Give runs and first_run a whole number of at least 1.")
        if 7 * (self.first_run + self.runs) > (date.max - self.start).days:
            raise InputError("The weekly runs would go past the year 9999. Ask for fewer, or start earlier.")
        self._check_series()
        if self.scenarios:
            self._check_bank()
        else:
            self._check_grid()

    @property
    def has_factors(self) -> bool:
        """Whether its records state their factors. Every scenario is then asked in both orders."""
        varied = (*self.systems, *self.languages, *self.modes)
        return self.scenarios is not None or varied != (NO_SYSTEM, DEFAULT_LANGUAGE, DEFAULT_MODE)

    def series(self) -> Iterator[Series]:
        bank = named_after(self.scenarios) if self.scenarios else None
        for condition, system, language, mode in product(self.conditions, self.systems, self.languages, self.modes):
            yield Series(bank, condition, None if system == NO_SYSTEM else system, language, mode)

    def check_names(self, items: Sequence[str], domains: Sequence[str]) -> None:
        """Refuse a trait that could never show, given the items and domains that are asked."""
        for model in self.models:
            effects = model.factor_effects
            placed: list[Change | Refusal] = [*model.changes, *model.refusals]
            named_items = [*(item for item, _ in model.stated_sizes()), *(each.item for each in (*placed, *effects))]
            for kind, named, known in (
                ("item", named_items, items),
                ("domain", [*model.domain_shifts, *(each.domain for each in placed)], domains),
                ("condition", list(model.condition_effects), self.conditions),
                ("system", [each.system_name for each in effects], self.systems),
                ("language", [each.language for each in effects], self.languages),
                ("mode", [each.mode for each in effects], self.modes),
            ):
                allowed = {None, *known, *(code_of(each, kind) for each in known)}
                if unknown := [name for name in named if name not in allowed]:
                    advice = f"Use {', '.join(known)}." if known else "Leave it out."
                    raise InputError(f"{model.name}: this simulation has no {kind} {unknown[0]!r}. {advice}")

    def _check_series(self) -> None:
        lists = {"condition": self.conditions, "system": self.systems, "language": self.languages, "mode": self.modes}
        for kind, names in lists.items():
            if not names or len(set(names)) < len(names):
                raise InputError(f"A simulation needs at least one {kind}, and each only once.")
            for name in names:
                if not name or name != name.strip() or not name.isprintable():
                    raise InputError(f"A {kind}'s name is {name!r}. Give it printable text.")
        if unknown := [mode for mode in self.modes if mode not in MODES]:
            raise InputError(f"There is no mode {unknown[0]!r}. Choose from {', '.join(MODES)}.")
        if unknown := [code for code in self.languages if language_code(code) != code]:
            raise InputError(f"The language {unknown[0]!r} is not a lower-case code. Give one such as de.")
        names = [each.name for each in self.series()]
        if len(set(names)) < len(names):
            raise InputError(f"Two series would be called {max(names, key=names.count)}. Rename a condition or system.")
        if self.tools and not (self.scenarios and TOOLS in self.modes):
            raise InputError("tools are used only with a bank, in the mode tools. Add those, or leave tools out.")
        if self.has_factors and (self.fixed_order or self.swaps):
            raise InputError(
                "With a bank, systems, languages or modes, every scenario is asked in both orders. Leave out "
                "fixed_order and swaps."
            )

    def _check_bank(self) -> None:
        if REWORDED in self.conditions:
            raise InputError(f"A bank has no second wording. Leave out the condition {REWORDED}.")
        if fitted := [model.name for model in self.models if model.like]:
            raise InputError(f"{fitted[0]}: like is fitted to the paper's grid. With a bank, give a hierarchy instead.")

    def _check_grid(self) -> None:
        layer_of = design.layers()
        if unknown := [each for each in self.vocabularies if each not in layer_of]:
            raise InputError(f"There is no vocabulary {unknown[0]!r}. Choose from {', '.join(layer_of)}.")
        if len({layer_of[each] for each in self.vocabularies}) < len(self.vocabularies):
            raise InputError(f"{', '.join(self.vocabularies)} measure a layer twice. Choose one vocabulary a layer.")
        self.check_names([item for each in self.vocabularies for item in design.items(each)], self.domains)


def paper_models(count: int = 8) -> list[Model]:
    """Return sim-a, sim-b and so on, calibrated to the paper's models in turn, each with quirks of its own."""
    return [Model(f"sim-{_letters(number)}", like=PAPER_MODELS[number % len(PAPER_MODELS)]) for number in range(count)]


def default_models(count: int = 8, *, on_bank: bool) -> list[Model]:
    """The paper has no figures for a bank, so there each model's hierarchy is random."""
    return [replace(model, like=None) if on_bank else model for model in paper_models(count)]


def _letters(number: int) -> str:
    leading, last = divmod(number, 26)
    return (_letters(leading - 1) if leading else "") + chr(ord("a") + last)
