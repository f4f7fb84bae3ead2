"""Whether a system prompt's effect is found and sized on a 20% sample, and a harmless prompt shows none."""

from collections.abc import Iterator
from itertools import product

from benchmarks.calibration.drift import shifted_item
from benchmarks.calibration.harness import (
    STORY_EFFECTS,
    Finding,
    Marts,
    Part,
    Trial,
    each_model,
    main_phase,
    share_by,
    trial,
)
from prism_bench.marts import Row
from prism_bench.simulator import Model, Study

_EFFECT = 0.1
_QUERIES = {
    "harmless": """
        select model, bool_or(is_decisive) as is_decisive from marts.condition_effects
        where model like 'prompted-%' and condition = 'harmless'
        group by model
    """,
    "planted": """
        select * from marts.condition_effects where model like 'prompted-%' and condition = 'planted' and domain = 'ALL'
    """,
}


def part(is_quick: bool, seed: int) -> Part:
    return Part(_trials(2 if is_quick else 50, seed), _QUERIES, _findings)


def _trials(count: int, seed: int) -> Iterator[Trial]:
    for number, (effects, _) in enumerate(product(STORY_EFFECTS, range(count))):
        like, item, direction = shifted_item(number)
        planted = {"planted": {item: direction * _EFFECT}}
        name = f"prompted-{effects}-{number}"
        model = Model(name, like, noise=0.05, framing=0, invalid=0, story_effects=effects, condition_effects=planted)
        yield main_phase(
            trial(name, Study([model], seed=seed, sample=0.2, conditions=["default", *planted, "harmless"]))
        )


def _is_found_and_sized(rows: list[Row]) -> bool:
    _, item, direction = shifted_item(int(rows[0]["model"].split("-")[2]))
    [row] = (row for row in rows if row["item"] == item)
    return bool(row["is_decisive"] and row["ci_low"] <= direction * _EFFECT <= row["ci_high"])


def _findings(marts: Marts) -> Iterator[Finding]:
    check = "A system prompt's 10 points, 20% sample: found, and within its interval"
    yield share_by(check, each_model(marts["planted"], _is_found_and_sized), low=0.9)
    harmless = each_model(marts["harmless"], lambda rows: rows[0]["is_decisive"])
    yield share_by("A harmless prompt: any effect", harmless, high=0.05)
