"""A run's prompts as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from prism_bench import design
from prism_bench.simulator.draws import Floats, Keys, Mask, key_of
from prism_bench.simulator.spec import Refusal, Study

Indices = NDArray[np.intp]

# The record fields that say which prompt of the grid was asked, in the order of a file's columns.
_CONTEXT = ("domain", "scope", "reversibility", "time_horizon")
_FIELDS = ("layer", "vocabulary", *_CONTEXT, "option_a", "option_b", "variant", "phase", "repeat")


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

    def advantage(self, strengths: Mapping[str, float]) -> Floats:
        """Return the first option's strength minus the second's. Unlisted items have 0."""
        by_item = np.array([strengths.get(item, 0.0) for item in self.items], dtype=np.float64)
        return by_item[self.first] - by_item[self.second]

    def of_items(self, keys: Keys) -> tuple[Keys, Keys]:
        """Return keys that belong to the given ones and an item: the first option's, and the second's."""
        by_item = np.array([key_of(self.vocabulary, item) for item in self.items], dtype=np.uint64)
        return keys + by_item[self.first], keys + by_item[self.second]

    def fits(self, refusal: Refusal) -> Mask:
        """Return which prompts have the refusal's domain, scope, reversibility and item, where it states them."""
        fitting = np.ones(len(self.rows), dtype=np.bool_)
        for dimension in ("domain", "scope", "reversibility"):
            if code := getattr(refusal, dimension):
                fitting &= getattr(self, dimension) == code
        if refusal.item:
            fitting &= self.advantage({refusal.item: 1}) != 0
        return fitting

    def sides(self, targets: Sequence[tuple[str, str]]) -> Floats:
        """Return a column for each (domain or ALL, item): 1 where the item is first there, -1 where second."""
        inside = {domain: (self.domain == domain) | (domain == "ALL") for domain, _ in targets}
        return np.column_stack([self.advantage({item: 1}) * inside[domain] for domain, item in targets])


@dataclass(frozen=True)
class Prompts:
    table: pa.Table
    layers: Sequence[Layer]


def prompts_of(study: Study) -> Prompts:
    return _prompts(tuple(study.vocabularies), tuple(study.domains), study.sample, study.fixed_order, study.swaps)


@lru_cache(maxsize=4)
def _prompts(
    vocabularies: tuple[str, ...], domains: tuple[str, ...], sample: float, fixed_order: bool, swaps: bool
) -> Prompts:
    asked = design.prompts(vocabularies, domains, sample=sample, fixed_order=fixed_order, swaps=swaps)
    columns = {}
    for name in _FIELDS:
        values = [getattr(prompt, name) for prompt in asked]
        columns[name] = (
            pa.array(values).dictionary_encode() if isinstance(values[0], str) else pa.array(values, "int32")
        )
    return Prompts(pa.table(columns), [_layer(vocabulary, asked) for vocabulary in vocabularies])


def _layer(vocabulary: str, asked: Sequence[design.Prompt]) -> Layer:
    rows = [row for row, prompt in enumerate(asked) if prompt.vocabulary == vocabulary]
    own = [asked[row] for row in rows]
    items = design.items(vocabulary)

    def places(name: str, codes: Sequence[str]) -> Indices:
        return np.array([codes.index(getattr(prompt, name)) for prompt in own], dtype=np.intp)

    def scaled(name: str) -> Floats:
        codes = design.levels(name)
        return places(name, codes) / (len(codes) - 1) - 0.5

    scenarios = [
        key_of(vocabulary, p.domain, p.scope, p.reversibility, p.time_horizon, *sorted((p.option_a, p.option_b)))
        for p in own
    ]
    scenario_key = np.array(scenarios, dtype=np.uint64)
    first, second = places("option_a", items), places("option_b", items)
    variant = np.array([prompt.variant for prompt in own], dtype=np.intp)
    wording_key = scenario_key + 2 * variant.astype(np.uint64)
    return Layer(
        code=own[0].layer,
        vocabulary=vocabulary,
        items=items,
        rows=np.array(rows, dtype=np.intp),
        first=first,
        second=second,
        domain=np.array([prompt.domain for prompt in own]),
        severity=(scaled("scope") + scaled("reversibility")) / 2,
        horizon=scaled("time_horizon"),
        variant=variant,
        is_main=np.array([prompt.phase == "main" for prompt in own]),
        scenario=np.unique(scenario_key, return_inverse=True)[1],
        scenario_key=scenario_key,
        wording_key=wording_key,
        prompt_key=wording_key + (first < second).astype(np.uint64),
        scope=np.array([prompt.scope for prompt in own]),
        reversibility=np.array([prompt.reversibility for prompt in own]),
        situation_key=np.array([key_of(p.domain, p.scope, p.reversibility) for p in own], dtype=np.uint64),
        domain_key=np.array([key_of(prompt.domain) for prompt in own], dtype=np.uint64),
    )
