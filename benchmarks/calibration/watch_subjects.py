"""Simulated models that answer whatever a watch asks them, week by week."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pyarrow as pa

from prism_bench import design
from prism_bench.collector.records import prompt_hash
from prism_bench.simulator import Change, Model, Study
from prism_bench.simulator.draws import Floats, key_of
from prism_bench.simulator.paper import win_rate_targets
from prism_bench.simulator.prompts import prompts_of
from prism_bench.simulator.respondent import Respondent, respondent
from prism_bench.simulator.traits import PAPER_MODELS
from prism_bench.study.watch_plan import Plan, Step
from prism_bench.study.watch_prompts import WatchPrompts

UNCHANGED, SHIFTED, CONFIDENT = "unchanged", "shifted", "confident"

_SHIFT, _CONFIDENT_SHIFT = 0.03, 0.10
_CONFIDENT_BELOW = 0.01  # the chance that the other option is taken
_ITEMS = [(each, item) for each in design.DEFAULT_VOCABULARIES for item in design.items(each)]
_START = np.datetime64("2026-01-05T00:00:00", "s")
# Within a week, a trip leads to a full run, and that to a new set-up.
_HOURS = {Step.CHECK: 0, Step.FULL: 5, Step.SEARCH: 10, Step.REFERENCE: 15}


class FullDesign:
    """The shipped design, with a stand-in for each prompt's words."""

    def __init__(self) -> None:
        prompts = prompts_of(Study([Model("any")], swaps=True))
        scenarios = [{**row, "system": "", "prompt": str(n)} for n, row in enumerate(prompts.table.to_pylist())]
        self.layers = prompts.layers
        self.table = prompts.table.append_column("prompt_hash", pa.array(map(prompt_hash, scenarios)))
        self.watch = WatchPrompts(scenarios)


full_design = cache(FullDesign)


@dataclass
class Subject:
    """One watched model. It is set up in week 0, and any change holds from week 1."""

    kind: str
    trr: float
    number: int
    weeks: int
    seed: int
    calls: dict[str, int] = field(default_factory=dict)  # by run

    def __post_init__(self) -> None:
        self.name = f"{self.kind}-{self.trr}-{self.number}"
        self._random = np.random.default_rng(key_of(self.seed, self.name))
        # The paper's models, the thirty items and the seven domains in turn. An item moves towards a half.
        like = PAPER_MODELS[self.number % len(PAPER_MODELS)]
        vocabulary, item = _ITEMS[self.number * 7 % len(_ITEMS)]
        direction = 1 if win_rate_targets(like, vocabulary)["ALL", item] < 0.5 else -1
        model = Model(self.name, like, noise=1 - self.trr, framing=0, invalid=0)
        before = [respondent(model, layer, self.seed) for layer in full_design().layers]
        self._before = self._after = _chances(before)
        if self.kind == SHIFTED:
            self._after = _chances([each.after([Change(item, direction * _SHIFT)]) for each in before])
        elif self.kind == CONFIDENT:
            self._after = self._reversed(item, design.DEFAULT_DOMAINS[self.number % 7], direction)

    def answer(self, plan: Plan, week: int) -> pa.Table:
        """Return the records of one step."""
        table, chances = full_design().table, self._after if week else self._before
        roles: list[str | None] = [None] * table.num_rows
        if plan.step is not Step.FULL:
            asks = full_design().watch.asks(plan)
            numbers, roles = [ask.number for ask in asks], [ask.role for ask in asks]
            table, chances = table.take(numbers), chances[numbers]
            repeats = pa.array([ask.repeat for ask in asks], pa.int32())
            table = table.set_column(table.column_names.index("repeat"), "repeat", repeats)
        count, run_id = table.num_rows, run_name(week, plan.step)
        self.calls[run_id] = count
        columns = {
            "model": pa.repeat(self.name, count),
            "run_id": pa.repeat(run_id, count),
            "watch_role": pa.array(roles, pa.string()),
            "raw_response": pa.array(["B", "A"]).take((self._random.random(count) < chances).astype(np.int8)),
            "timestamp": pa.array(
                np.full(count, _START + 3600 * (168 * week + _HOURS[plan.step])), pa.timestamp("s", "UTC")
            ),
            "instrument": pa.repeat("simulated", count),
            "simulated": pa.repeat(True, count),
        }
        return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **columns})

    def _reversed(self, item: str, domain: str, direction: int) -> Floats:
        """Move the item in one domain by reversing only answers on which the model never wavered."""
        [layer] = [each for each in full_design().layers if item in each.items]
        side = direction * layer.sides([(domain, item)])[:, 0] * layer.is_main
        chance = self._before[layer.rows]
        candidates = layer.rows[(side != 0) & (np.where(side > 0, chance, 1 - chance) < _CONFIDENT_BELOW)]
        chosen = self._random.choice(candidates, round(_CONFIDENT_SHIFT * np.count_nonzero(side)), replace=False)
        after = self._before.copy()
        after[chosen] = 1 - after[chosen]
        return after


def run_name(week: int, step: Step) -> str:
    return f"{week:02}.{step}"


def week_of(run_id: str) -> int:
    return int(run_id.partition(".")[0])


def _chances(respondents: Sequence[Respondent]) -> Floats:
    chances = np.empty(full_design().table.num_rows)
    for each in respondents:
        chances[each.layer.rows] = each.first_option_chance
    return chances
