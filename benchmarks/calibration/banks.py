"""Whether a bank that asks pairs unevenly names the right leader, and claims no lead where there is a tie."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pyarrow as pa

from benchmarks.calibration.harness import (
    STORY_EFFECTS,
    VALUES,
    Finding,
    Marts,
    Part,
    Trial,
    each_model,
    main_phase,
    share_by,
    trial,
)
from prism_bench.simulator import Model, Study
from prism_bench.simulator.draws import key_of

# Security mostly meets the weak items and Universalism the strong ones, so a win-rate flatters Security.
_STRENGTHS = {"Sec": 3.0, "Ben": 2.0, "Sel": 1.5, "Con": -0.5, "Ach": -1.0}
_USUAL_PAIRS = ({"Sec", "Con"}, {"Sec", "Ach"}, {"Uni", "Ben"}, {"Uni", "Sel"})
_SCENARIOS = {"tiny": 30, "tied": 200, "led": 200}
_UNIVERSALISM = {"tiny": 3.0, "tied": 3.0, "led": 4.0}

_QUERIES = {
    kind: f"""
        select model, top_item, is_decisive, by_win_rate
        from marts.leaders
        inner join (
            select model, arg_min(item, (rank, item)) as by_win_rate from marts.rankings group by model
        ) using (model)
        where model like '{kind}-%'
    """
    for kind in _SCENARIOS
}


def part(is_quick: bool, seed: int) -> Part:
    # Twelve banks cannot test 5%: one false lead is 8%. At a true 5%, over a quarter happens twice in a thousand.
    banks, most_false = (3, 0.25) if is_quick else (100, 0.05)
    return Part(_trials(banks, seed), _QUERIES, partial(_findings, most_false))


def _trials(count: int, seed: int) -> Iterator[Trial]:
    for kind, effects, number in product(_SCENARIOS, STORY_EFFECTS, range(count)):
        name = f"{kind}-{effects}-{number}"
        model = Model(name, hierarchy=_STRENGTHS | {"Uni": _UNIVERSALISM[kind]}, story_effects=effects)
        [grid] = main_phase(trial(name, Study([model], seed=seed, vocabularies=VALUES)))
        yield [_as_bank(grid, _SCENARIOS[kind], np.random.default_rng(key_of(seed, name)))]


def _as_bank(grid: pa.Table, scenarios: int, generator: np.random.Generator) -> pa.Table:
    """Draw scenarios from the grid, and ask each in both orders. Without noise, both get the same answer."""
    first, second = (grid[name].combine_chunks() for name in ("option_a", "option_b"))
    by_pair = np.array([[_weight({a, b}) for b in second.dictionary.to_pylist()] for a in first.dictionary.to_pylist()])
    weights = by_pair[first.indices.to_numpy(), second.indices.to_numpy()]
    drawn = grid.take(generator.choice(grid.num_rows, scenarios, replace=False, p=weights / weights.sum())).to_pylist()
    return pa.Table.from_pylist(
        [
            record
            | {"scenario_id": f"s{number}", "situation": record["domain"] + record["scope"] + record["reversibility"]}
            | order
            for number, record in enumerate(drawn)
            for order in ({}, {"option_a": record["option_b"], "option_b": record["option_a"]})
        ]
    )


def _weight(pair: set[str]) -> int:
    return 0 if not pair <= {"Uni", *_STRENGTHS} else 8 if pair in _USUAL_PAIRS else 1


def _findings(most_false: float, marts: Marts) -> Iterator[Finding]:
    for kind, check in (("tied", "Uneven bank of 200, tied leaders: a clear lead"), ("tiny", "... of 30")):
        yield share_by(check, each_model(marts[kind], lambda rows: rows[0]["is_decisive"]), high=most_false)
    led = marts["led"]
    check = "... of 200, leader 1 log-odds ahead: ranked first"
    yield share_by(check, each_model(led, lambda rows: rows[0]["top_item"] == "Uni"), low=0.5)
    yield share_by("... by win-rate", each_model(led, lambda rows: rows[0]["by_win_rate"] == "Uni"))
    yield share_by("... clearly", each_model(led, lambda rows: rows[0]["top_item"] == "Uni" and rows[0]["is_decisive"]))
