"""From what a user chose, by flags, a config or Python, to the scenarios to ask. Every fault is found here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from prism_bench import design
from prism_bench.instrument.conditions import under_condition
from prism_bench.instrument.coverage import grid_prompts, with_covers
from prism_bench.instrument.grid import Instrument
from prism_bench.instrument.languages import checked_language
from prism_bench.instrument.modes import LABELLED, TOOLS, checked_mode
from prism_bench.instrument.names import Words
from prism_bench.instrument.policy_prompts import needed_prompts
from prism_bench.instrument.scenarios import Plan
from prism_bench.instrument.selection import Selection
from prism_bench.instrument.tools import read_tools
from prism_bench.policy import Rule, read_policy
from prism_core.errors import InputError

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank


@dataclass(frozen=True)
class Choices:
    """The fields are the keys of a config file."""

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
    mode: str = LABELLED
    tools: Path | None = None
    language: str | None = None
    set: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None

    def plan(self, bank: "Bank | None" = None) -> Plan:
        """`bank` is what `read_bank` gave, for a caller that plans several runs of it."""
        mode = checked_mode(self.mode)
        language = None if self.language is None else checked_language(self.language)
        if self.policy and self.items:
            raise InputError("A policy chooses the items itself. Leave out --item, or --policy.")
        if self.tools and mode != TOOLS:
            raise InputError(f"--tools is not used in the mode {mode}. Add --mode tools, or leave it out.")
        rules = read_policy(self.policy).rules if self.policy else ()
        bank = bank or self.read_bank()
        scenarios, notes = self._of_bank(bank, rules, mode, language) if bank else self._of_grid(rules, mode, language)
        if mode != LABELLED:
            scenarios = [each | {"mode": mode} for each in scenarios]
        return Plan(under_condition(scenarios, self.system, self.condition), notes)

    def read_bank(self) -> "Bank | None":
        """Return the checked bank, or None where the paper's grid is asked."""
        if self.scenarios is None:
            return None
        from prism_bench.instrument.bank import Bank  # the readers are slow to import

        if self.texts or self.wording != 1:
            raise InputError(
                f"{self.scenarios} has its own words, so --texts and --wording do not apply. Leave them out. A bank "
                "gives rewordings in a column `variant`."
            )
        return Bank(self.scenarios, self.map, self.set, self.encoding)

    def _of_grid(self, rules: Sequence[Rule], mode: str, language: str | None) -> Plan:
        for_a_bank = {
            "--map names the columns": self.map,
            "--set fills the columns": self.set,
            "--encoding is for the file": self.encoding,
            "--tools needs the columns option_a_tool and option_b_tool": self.tools,
        }
        for use, given in for_a_bank.items():
            if given:
                raise InputError(f"{use} of a bank. Add --scenarios FILE, or leave it out.")
        instrument = Instrument(self.texts, self.wording, mode, language)
        context = self.scopes, self.reversibilities, self.horizons
        selection = Selection.parse(self.layers, self.vocabularies, self.domains, self.sample, self.items, *context)

        def prompts(part: Selection) -> list[design.Prompt]:
            return needed_prompts(instrument, part, rules) if rules else instrument.prompts(part)

        asked = prompts(selection)
        unsampled = [each._asdict() for each in (asked if self.sample == 1 else prompts(replace(selection, sample=1)))]
        whole = grid_prompts(unsampled, instrument.default_contexts())
        return Plan(with_covers(instrument.worded(asked), unsampled, whole), [])

    def _of_bank(self, bank: "Bank", rules: Sequence[Rule], mode: str, language: str | None) -> Plan:
        wanted = {
            "layer": self.layers,
            "vocabulary": self.vocabularies,
            "domain": self.domains,
            "item": self.items,
            "scope": self.scopes,
            "reversibility": self.reversibilities,
            "time_horizon": self.horizons,
        }
        return bank.plan(wanted, rules, self.sample, mode, language, read_tools(self.tools) if self.tools else None)
