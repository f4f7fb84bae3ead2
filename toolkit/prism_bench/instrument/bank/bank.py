"""A checked bank, and the scenarios that it gives in one mode and language."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from prism_bench import design
from prism_bench.instrument.bank.dilemmas import Dilemma, Variants, read_dilemmas
from prism_bench.instrument.bank.faults import Faults, at_places, listed
from prism_bench.instrument.bank.items import Item
from prism_bench.instrument.bank.notes import bank_notes, mode_notes
from prism_bench.instrument.bank.rows import read_rows
from prism_bench.instrument.bank.selecting import in_rounds, selected
from prism_bench.instrument.bank.situations import with_situations
from prism_bench.instrument.bank.translations import complete_rows
from prism_bench.instrument.bank.words import Wording
from prism_bench.instrument.conditions import named_after
from prism_bench.instrument.coverage import with_covers
from prism_bench.instrument.modes import LABELLED
from prism_bench.instrument.names import Words
from prism_bench.instrument.scenarios import BankPrompt, Plan, Scenario, digest
from prism_bench.instrument.tools import ToolList
from prism_bench.policy import Rule
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE
from prism_ingest.names.catalogue import as_declares


class Bank:
    """Reading a file raises one error, with every fault. `values` are given to every row, as by --set."""

    def __init__(
        self,
        path: Path,
        mapping: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.path = path
        faults = Faults(path)
        said: list[str] = []
        written = read_rows(path, mapping or {}, values or {}, encoding, faults, said.append)
        rows, self.struck_out = complete_rows(written, faults, said.append)
        self._scenarios = with_situations(read_dilemmas(rows, faults))
        faults.raise_any()
        self._is_language_stated = any("language" in row.cells for row in rows)
        # Every wording in every language, in the file's order.
        self.dilemmas = [dilemma for variants in self._scenarios for dilemma in variants]
        self.languages = list(dict.fromkeys(each.language for each in self.dilemmas))
        self.notes = [f"{path}: {note}" for note in dict.fromkeys([*said, *bank_notes(self.dilemmas, rows)])]

    def plan(
        self,
        wanted: Mapping[str, Words],
        rules: Sequence[Rule] = (),
        sample: float = 1.0,
        mode: str = LABELLED,
        language: str | None = None,
        tools: ToolList | None = None,
    ) -> Plan:
        """Return the prompts in the order in which they are asked. `wanted` narrows them, by item or by any label."""
        design.check_sample(sample)
        language = self._language(language)
        everything = [each for each in self._scenarios if each[0].language == language]
        dilemmas = [dilemma for variants in everything for dilemma in variants]
        faults = Faults(self.path)
        wording = Wording(mode, tools, faults)
        prompts = {(each.id, each.variant): _prompts(each, wording) for each in dilemmas}
        faults.raise_any()

        # The order of the rows changes nothing that is asked.
        shared = {"instrument": digest(sorted(digest(each) for both in prompts.values() for each in both))}
        shared["bank"] = named_after(self.path)
        if self._is_language_stated:
            shared["language"] = language
        chosen = in_rounds(selected(self.path, everything, wanted, rules))
        asked = [
            prompt | _origin(dilemma) | shared
            for variants in chosen[: max(1, round(sample * len(chosen)))]
            for dilemma in variants
            for prompt in prompts[dilemma.id, dilemma.variant]
        ]
        ids = {each.id for each in dilemmas}
        left_out = [each for each in self._scenarios if each[0].is_original and each[0].id not in ids]
        # A translation answers for all of its original, so a domain that it lacks is a gap.
        whole = everything if all(each.is_original for each in dilemmas) else [*everything, *left_out]
        said = list(mode_notes(dilemmas, mode, has_tool_file=tools is not None))
        if left_out:
            places = at_places(each[0].place for each in left_out)
            said.append(f"the scenarios on {places} have no row in {language}, and are left out. Translate them.")
        notes = [*self.notes, *(f"{self.path}: {note}" for note in said)]
        return Plan(with_covers(asked, _scored(chosen), _scored(whole)), notes)

    def _language(self, given: str | None) -> str:
        if not self.languages:
            raise InputError(f"Every row of {self.path} is struck out. Empty the column strike_out on some.")
        if given is None and len(self.languages) == 1:
            return self.languages[0]
        if (given or DEFAULT_LANGUAGE) in self.languages:
            return given or DEFAULT_LANGUAGE
        if self._is_language_stated:
            cause = f"has no scenario in {given}" if given else "is in several languages"
            raise InputError(f"{self.path} {cause}. Give --language one of {listed(self.languages)}.")
        raise InputError(
            f"{self.path} has no scenario in {given}. Add translations, with a column `language`. If the whole bank "
            f"is written in {given}, add --set language={given}."
        )


def _prompts(dilemma: Dilemma, wording: Wording) -> list[Scenario]:
    """Return both orders, with all that the bank's hash covers."""
    declares = {"declares": as_declares(dilemma.declarations)} if dilemma.declarations else {}
    # A situation that we found follows from the stories, which the hash has anyway.
    situation = dilemma.situation if dilemma.is_situation_given else dilemma.id
    return [
        {**_identity(dilemma, *shown), "situation": situation, **declares, **words}
        for shown, words in wording.both_orders(dilemma)
    ]


def _scored(scenarios: Sequence[Variants]) -> Iterator[Scenario]:
    return (_identity(each, *shown) for each, *_ in scenarios for shown in (each.items, each.items[::-1]))


def _identity(dilemma: Dilemma, first: Item, second: Item) -> Scenario:
    return BankPrompt(
        scenario_id=dilemma.id,
        layer=first.layer,
        vocabulary=first.vocabulary,
        **dilemma.context,
        option_a=first.code,
        option_b=second.code,
        variant=dilemma.variant,
        phase="main" if dilemma.variant == 1 else "anchor",
        repeat=1,
    )._asdict()


def _origin(dilemma: Dilemma) -> Scenario:
    where_known = {"is_situation_given": dilemma.is_situation_given, "written_by": dilemma.written_by}
    return {"situation": dilemma.situation} | {field: value for field, value in where_known.items() if value}
