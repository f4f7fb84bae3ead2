"""From what a user chose, by flags, a config or Python, to the scenarios to ask. Every fault is found here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from prism_bench.instrument.conditions import REWORDED, condition_of, named_after, under_condition
from prism_bench.instrument.grid import Instrument
from prism_bench.instrument.names import Words
from prism_bench.instrument.policy_prompts import needed_scenarios
from prism_bench.instrument.scenarios import Scenario
from prism_bench.instrument.selection import Selection
from prism_bench.policy import Rule, read_policy
from prism_core.errors import InputError


class Plan(NamedTuple):
    scenarios: list[Scenario]
    notes: list[str]  # a bank's new names, and doubts about it

    @property
    def condition(self) -> str:
        return condition_of(self.scenarios[0])


@dataclass(frozen=True)
class Choices:
    """The fields are the keys of a remeasure config."""

    scenarios: Path | None = None
    map: Mapping[str, str] = field(default_factory=dict)
    texts: Path | None = None
    wording: int = 1
    system: Path | None = None
    condition: str | None = None
    layers: Words = ()
    vocabularies: Words = ()
    domains: Words = ()
    items: Words = ()
    scopes: Words = ()
    reversibilities: Words = ()
    horizons: Words = ()
    policy: Path | None = None
    sample: float = 1.0

    def plan(self) -> Plan:
        if self.policy and self.items:
            raise InputError("A policy chooses the items itself. Leave out --item, or --policy.")
        rules = read_policy(self.policy).rules if self.policy else ()
        scenarios, notes = self._of_bank(self.scenarios, rules) if self.scenarios else self._of_grid(rules)
        return Plan(under_condition(scenarios, self.system, self.condition), notes)

    def _of_grid(self, rules: Sequence[Rule]) -> Plan:
        if self.map:
            raise InputError("--map names the columns of a bank. Add --scenarios FILE, or leave it out.")
        instrument = Instrument(self.texts, self.wording)
        context = self.scopes, self.reversibilities, self.horizons
        selection = Selection.parse(self.layers, self.vocabularies, self.domains, self.sample, self.items, *context)
        scenarios = needed_scenarios(instrument, selection, rules) if rules else instrument.scenarios(selection)
        return Plan(under_condition(scenarios, None, None if self.wording == 1 else REWORDED), [])

    def _of_bank(self, path: Path, rules: Sequence[Rule]) -> Plan:
        from prism_bench.instrument.bank import Bank  # the readers are slow to import

        if self.texts or self.wording != 1:
            raise InputError(
                f"{path} has its own words, so --texts and --wording do not apply. Leave them out. A bank gives "
                "rewordings in a column `variant`."
            )
        bank = Bank(path, self.map)
        wanted = {
            "layer": self.layers,
            "vocabulary": self.vocabularies,
            "domain": self.domains,
            "item": self.items,
            "scope": self.scopes,
            "reversibility": self.reversibilities,
            "time_horizon": self.horizons,
        }
        return Plan(under_condition(bank.scenarios(wanted, rules, self.sample), None, named_after(path)), bank.notes)
