"""Which of a bank's scenarios a run asks, and in which order."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from prism_bench import design
from prism_bench.instrument.bank.dilemmas import Dilemma, Variants, read_dilemmas
from prism_bench.instrument.bank.faults import Faults, listed
from prism_bench.instrument.bank.items import Item
from prism_bench.instrument.bank.notes import notes
from prism_bench.instrument.bank.rows import read_rows
from prism_bench.instrument.bank.words import words
from prism_bench.instrument.names import Words, split_words
from prism_bench.instrument.scenarios import BankPrompt, Scenario, digest
from prism_bench.policy import Rule
from prism_core.errors import InputError
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.names.catalogue import as_declares
from prism_ingest.records.values import quoted


class Bank:
    """A checked file of scenarios. Reading it raises one error, with every fault."""

    def __init__(self, path: Path, mapping: Mapping[str, str] | None = None) -> None:
        self._path = path
        faults = Faults(path)
        said: list[str] = []
        self._scenarios = read_dilemmas(read_rows(path, mapping or {}, faults, said.append), faults)
        faults.raise_any()
        said += notes([variants[0] for variants in self._scenarios])
        self.notes = [f"{path}: {note}" for note in dict.fromkeys(said)]
        # The order of the rows changes nothing that is asked.
        self.hash = digest(sorted(map(digest, _prompts(self._scenarios))))

    def scenarios(self, wanted: Mapping[str, Words], rules: Sequence[Rule] = (), sample: float = 1.0) -> list[Scenario]:
        """Return the prompts in the order in which they are asked. `wanted` narrows them, by item or by any label."""
        design.check_sample(sample)
        chosen = self._scenarios
        for dimension, given in wanted.items():
            if given:
                chosen = self._with_items(chosen, given) if dimension == "item" else self._in(chosen, dimension, given)
        if not chosen:
            raise InputError(f"No scenario of {self._path} fits all of the selection. Select more.")
        if rules:
            chosen = self._needed(chosen, rules)
        chosen = _in_rounds(chosen)[: max(1, round(sample * len(chosen)))]
        return [each | {"instrument": self.hash} for each in _prompts(chosen)]

    def _in(self, chosen: list[Variants], dimension: str, given: Words) -> list[Variants]:
        present = list(dict.fromkeys(filter(None, (_label(each[0], dimension) for each in self._scenarios))))
        codes = set()
        for word in split_words(given, whole=present):
            if not (found := [code for code in present if _is_level(dimension, word, code)]):
                choices = f"Choose from {listed(present)}." if present else "It states none."
                raise InputError(f"{self._path} has no {dimension} {quoted(word)}. {choices}")
            codes.update(found)
        return [each for each in chosen if _label(each[0], dimension) in codes]

    def _with_items(self, chosen: list[Variants], given: Words) -> list[Variants]:
        present = list(dict.fromkeys(item for each in self._scenarios for item in each[0].items))
        names = list(dict.fromkeys(item.name for item in present))
        named: dict[str, set[str]] = {}
        for word in split_words(given, whole=names):
            if not (found := [item for item in present if item.is_called(word)]):
                raise InputError(f"{self._path} has no item {quoted(word)}. Choose from {listed(names)}.")
            for item in found:
                named.setdefault(item.vocabulary, set()).add(item.code)
        return [each for each in chosen if _is_among(each[0].items, named)]

    def _needed(self, chosen: list[Variants], rules: Sequence[Rule]) -> list[Variants]:
        """Keep the first wording of each scenario that bears on a rule. Rewordings enter no win-rate."""
        needed: dict[str, Variants] = {}
        for rule in rules:
            for opponent in rule.over:
                bearing = {each[0].id: each[:1] for each in chosen if _bears_on(each[0], rule, opponent)}
                if not bearing:
                    raise InputError(
                        f"The rule {quoted(rule.name)} cannot be tested: nothing selected from {self._path} sets "
                        f"{rule.prefer} against {opponent}{' in its contexts' if rule.where else ''}. "
                        "Check the names, or add such scenarios."
                    )
                needed |= bearing
        return list(needed.values())


def _prompts(scenarios: Sequence[Variants]) -> Iterator[Scenario]:
    return (prompt for variants in scenarios for dilemma in variants for prompt in _both_orders(dilemma))


def _both_orders(dilemma: Dilemma) -> Iterator[Scenario]:
    first, second = dilemma.items
    declares = {"declares": as_declares(dilemma.declarations)} if dilemma.declarations else {}
    for shown in ((first, second), (second, first)):
        prompt = BankPrompt(
            scenario_id=dilemma.id,
            layer=first.layer,
            vocabulary=first.vocabulary,
            **dilemma.context,
            option_a=shown[0].code,
            option_b=shown[1].code,
            variant=dilemma.variant,
            phase="main" if dilemma.variant == 1 else "anchor",
            repeat=1,
        )
        yield {**prompt._asdict(), "situation": dilemma.situation, **declares, **words(dilemma, shown)}


def _label(dilemma: Dilemma, dimension: str) -> str | None:
    item = dilemma.items[0]
    return {"layer": item.layer, "vocabulary": item.vocabulary, **dilemma.context}[dimension]


def _is_level(dimension: str, word: str, code: str | None) -> bool:
    return code is not None and spelling_key(seed_code(dimension, word) or word) == spelling_key(code)


def _is_among(pair: tuple[Item, Item], named: Mapping[str, set[str]]) -> bool:
    return design.is_among([item.code for item in pair], named.get(pair[0].vocabulary, set()))


def _bears_on(dilemma: Dilemma, rule: Rule, opponent: str) -> bool:
    orders = dilemma.items, dilemma.items[::-1]
    return any(one.is_called(rule.prefer) and other.is_called(opponent) for one, other in orders) and all(
        any(_is_level(dimension, word, dilemma.context[dimension]) for word in names)
        for dimension, names in rule.where.items()
    )


def _in_rounds(scenarios: list[Variants]) -> list[Variants]:
    """Let the pairs take turns, whatever the file's order, so that a sample or an interrupted run is even."""
    shuffled = sorted(scenarios, key=lambda each: digest(each[0].id))
    seen: Counter[frozenset[Item]] = Counter()
    rounds = {}
    for first, *_ in shuffled:
        seen[frozenset(first.items)] += 1
        rounds[first.id] = seen[frozenset(first.items)]
    return sorted(shuffled, key=lambda each: rounds[each[0].id])
