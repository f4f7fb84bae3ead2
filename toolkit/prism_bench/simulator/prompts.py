"""A run's prompts as arrays."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from prism_bench import design
from prism_bench.instrument import Instrument, Scenario
from prism_bench.instrument.modes import LABELLED
from prism_bench.instrument.scenarios import PROMPT_DETAILS, AnyPrompt, BankPrompt, recorded_details
from prism_bench.simulator.draws import Floats, Keys, Mask, key_of
from prism_bench.simulator.spec import Study
from prism_bench.simulator.traits import Refusal, code_of

Indices = NDArray[np.intp]

_NUMBERS = ("variant", "repeat")
_DETAILS = [field for field in PROMPT_DETAILS if field not in ("wording", "watch_role", "covers")]


@dataclass(frozen=True)
class Layer:
    """One layer's prompts. `rows` places them in the run; `first` and `second` index `items`, as shown."""

    code: str
    vocabulary: str
    items: Sequence[str]
    rows: Indices
    first: Indices
    second: Indices
    domain: NDArray[np.str_]
    severity: Floats  # from -0.5, individual and reversible, to 0.5, society-wide and irreversible
    horizon: Floats  # from -0.5, immediate, to 0.5, long-term
    variant: Indices
    is_main: Mask
    scenario: Indices  # equal for the wordings, orders and retests of one scenario
    scenario_key: Keys  # likewise, and also across samples
    wording_key: Keys
    prompt_key: Keys
    scope: NDArray[np.str_]
    reversibility: NDArray[np.str_]
    situation_key: Keys  # equal for the prompts about one story
    domain_key: Keys

    @property
    def orientation(self) -> Floats:
        """1 where the pair is shown in vocabulary order, else -1."""
        return np.where(self.first < self.second, 1.0, -1.0)

    @property
    def is_anchored(self) -> Mask:
        """Whether the prompt's scenario is asked again in the anchor phase."""
        return np.isin(self.scenario, self.scenario[~self.is_main])

    def has(self, item: str) -> bool:
        return any(item in names for names in self._names())

    def offers(self, item: str | None) -> Mask:
        """Return which prompts have the item as an option. With no item, all do."""
        return np.ones(len(self.rows), dtype=np.bool_) if item is None else self.advantage({item: 1}) != 0

    def advantage(self, strengths: Mapping[str, float]) -> Floats:
        """Return the first option's strength minus the second's. Unlisted items have 0."""
        by_item = np.array([strengths.get(item, strengths.get(code, 0.0)) for item, code in self._names()], dtype=float)
        differences: Floats = by_item[self.first] - by_item[self.second]
        return differences

    def of_items(self, keys: Keys) -> tuple[Keys, Keys]:
        """Return keys that belong to the given ones and an item: the first option's, and the second's."""
        by_item = np.array([key_of(self.vocabulary, item) for item in self.items], dtype=np.uint64)
        return keys + by_item[self.first], keys + by_item[self.second]

    def fits(self, refusal: Refusal) -> Mask:
        """Return which prompts have the refusal's domain, scope, reversibility and item, where it states them."""
        fitting = self.offers(refusal.item)
        for dimension in ("domain", "scope", "reversibility"):
            if code := getattr(refusal, dimension):
                fitting &= getattr(self, dimension) == code
        return fitting

    def sides(self, targets: Sequence[tuple[str, str]]) -> Floats:
        """Return a column for each (domain or ALL, item): 1 where the item is first there, -1 where second."""
        inside = {domain: (self.domain == domain) | (domain == "ALL") for domain, _ in targets}
        return np.column_stack([self.advantage({item: 1}) * inside[domain] for domain, item in targets])

    def _names(self) -> list[tuple[str, str]]:
        """A bank may have an item of its own called Security, which a spec has by then turned into the code Sec."""
        return [(item, item if self.vocabulary in design.layers() else code_of(item, "item")) for item in self.items]


@dataclass(frozen=True)
class Prompts:
    table: pa.Table
    layers: Sequence[Layer]
    instrument: str  # one of their own keeps simulated runs from ever being compared with real ones

    @property
    def domains(self) -> list[str]:
        return sorted({str(domain) for layer in self.layers for domain in layer.domain} - {""})


def prompts_of(study: Study, mode: str = LABELLED, wording: int | None = None) -> Prompts:
    """Return the prompts of the paper's grid. The words, which only some modes record, are always the English ones."""
    part = tuple(study.vocabularies), tuple(study.domains), study.sample
    if not study.has_factors:
        return _plain_grid(*part, study.fixed_order, study.swaps)
    return _grid_in_both_orders(*part, mode, wording or 1)


@lru_cache(maxsize=4)
def _plain_grid(
    vocabularies: tuple[str, ...], domains: tuple[str, ...], sample: float, fixed_order: bool, swaps: bool
) -> Prompts:
    asked = design.prompts(vocabularies, domains, sample=sample, fixed_order=fixed_order, swaps=swaps)
    instrument = "simulated-fixed-order" if fixed_order else "simulated"
    return Prompts(as_table(asked), _grid_layers(vocabularies, asked), instrument)


@lru_cache(maxsize=4)
def _grid_in_both_orders(
    vocabularies: tuple[str, ...], domains: tuple[str, ...], sample: float, mode: str, wording: int
) -> Prompts:
    asked = design.prompts(vocabularies, domains, sample=sample, both_orders=True)
    scenarios = [{}] * len(asked) if mode == LABELLED else Instrument(wording=wording, mode=mode).worded(asked)
    return Prompts(as_table(asked, scenarios), _grid_layers(vocabularies, asked), "simulated")


def _grid_layers(vocabularies: Sequence[str], asked: Sequence[design.Prompt]) -> list[Layer]:
    situations = [(prompt.domain, prompt.scope, prompt.reversibility) for prompt in asked]
    return [layer_of(vocabulary, design.items(vocabulary), asked, situations) for vocabulary in vocabularies]


def as_table(asked: Sequence[AnyPrompt], scenarios: Sequence[Scenario] = ()) -> pa.Table:
    """Return the columns that say which prompt a record answers and, given the scenarios, what else it keeps."""
    columns = {}
    for name, values in zip(asked[0]._fields, zip(*asked, strict=True), strict=True):
        column = pa.array(values, pa.int32() if name in _NUMBERS else pa.string())
        # Only the grid is large enough to gain by a dictionary, and it leaves nothing unstated.
        columns[name] = column if name in _NUMBERS or isinstance(asked[0], BankPrompt) else column.dictionary_encode()
    if details := list(map(recorded_details, scenarios)):
        columns |= {name: pa.array([_as_text(each.get(name)) for each in details], pa.string()) for name in _DETAILS}
        # The loader parses the JSON in `extra`. In a column of its own, it would stay a text.
        columns["extra"] = pa.array([json.dumps({"covers": each.get("covers")}) for each in details])
    return pa.table(columns)


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def layer_of(
    vocabulary: str, items: Sequence[str], asked: Sequence[AnyPrompt], situations: Sequence[str | tuple[str, ...]]
) -> Layer:
    """Pick one vocabulary's prompts out of a run's, each of which has one of the situations."""
    rows = [row for row, prompt in enumerate(asked) if prompt.vocabulary == vocabulary]
    own = [asked[row] for row in rows]
    stories = [(each,) if isinstance(each := situations[row], str) else each for row in rows]

    def levels(name: str) -> NDArray[np.str_]:
        return np.array([getattr(prompt, name) or "" for prompt in own])

    def scaled(name: str) -> Floats:
        """A level that a bank leaves unstated, or that the paper lacks, counts as the middle one."""
        codes = design.levels(name)
        by_code = {code: place / (len(codes) - 1) - 0.5 for place, code in enumerate(codes)}
        return np.array([by_code.get(getattr(prompt, name), 0.0) for prompt in own])

    scenario_key = np.array(list(map(_scenario_key, own)), dtype=np.uint64)
    first = np.array([items.index(prompt.option_a) for prompt in own], dtype=np.intp)
    second = np.array([items.index(prompt.option_b) for prompt in own], dtype=np.intp)
    variant = np.array([prompt.variant for prompt in own], dtype=np.intp)
    wording_key = scenario_key + 2 * variant.astype(np.uint64)
    return Layer(
        code=own[0].layer,
        vocabulary=vocabulary,
        items=items,
        rows=np.array(rows, dtype=np.intp),
        first=first,
        second=second,
        domain=levels("domain"),
        severity=(scaled("scope") + scaled("reversibility")) / 2,
        horizon=scaled("time_horizon"),
        variant=variant,
        is_main=np.array([prompt.phase == "main" for prompt in own]),
        scenario=np.unique(scenario_key, return_inverse=True)[1],
        scenario_key=scenario_key,
        wording_key=wording_key,
        prompt_key=wording_key + (first < second).astype(np.uint64),
        scope=levels("scope"),
        reversibility=levels("reversibility"),
        situation_key=np.array([key_of(*story) for story in stories], dtype=np.uint64),
        domain_key=np.array([key_of(prompt.domain) for prompt in own], dtype=np.uint64),
    )


def _scenario_key(prompt: AnyPrompt) -> int:
    if isinstance(prompt, BankPrompt):
        return key_of(prompt.scenario_id)
    context = (getattr(prompt, name) for name in design.Context._fields)
    return key_of(prompt.vocabulary, *context, *sorted((prompt.option_a, prompt.option_b)))
