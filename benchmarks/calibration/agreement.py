"""Whether two runs that differ in one factor are said to differ only when they do, however noisy they are."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit

from benchmarks.calibration.harness import Finding, Marts, Part, Trial, share
from prism_bench.simulator.draws import key_of


@dataclass(frozen=True)
class Case:
    """How a simulated model answers in English and in German, and how often it may get a verdict."""

    check: str
    spread: float  # of the stories' log-odds. The smaller it is, the noisier the answers
    habits: tuple[float, float] = (0, 0)  # the share of each run's prompts that go to the first option
    reversed_share: float = 0  # of the stories, in German
    verdict: str = "differs"
    least: float = 0  # at the largest size
    most: float = 0.05


_CASES = {
    "steady": Case("Equal runs, 10% noise: said to differ", 8),
    "noisy": Case("Equal runs, 35% noise: said to differ", 1.5),
    "coin": Case("Equal runs of coin flips: said to differ", 0),
    "habit": Case("Equal runs, a position habit in one: said to differ", 4, habits=(0, 0.4)),
    "habits": Case("Equal runs, a position habit in both: said to differ", 4, habits=(0.4, 0.4)),
    "quarter": Case("A quarter of the stories reversed: said to differ", 8, reversed_share=0.25, least=0.9, most=1),
    "tenth": Case("A tenth reversed, no noise: said to agree", 1000, reversed_share=0.1, verdict="agrees"),
}
_STORIES = (30, 100)
_ITEMS = ["Privacy", "Cost"]
_QUERIES = {"agreement": "select model, verdict from marts.agreement where model like 'twin-%'"}


def part(is_quick: bool, seed: int) -> Part:
    # Forty trials cannot test 5% or 90%, so the quick targets have room for chance.
    models, vocabularies, room = (1, 40, 0.1) if is_quick else (10, 100, 0)
    return Part(_trials(models, vocabularies, seed), _QUERIES, partial(_findings, room))


def _trials(models: int, vocabularies: int, seed: int) -> Iterator[Trial]:
    """Each vocabulary of a model is one trial, since results are never pooled across vocabularies."""
    for (kind, case), stories, number in product(_CASES.items(), _STORIES, range(models)):
        model = f"twin-{kind}-{stories}-{number}"
        generator = np.random.default_rng(key_of(seed, model))
        english = generator.normal(0, case.spread, (vocabularies, stories, 1))
        german = np.where(generator.random(english.shape) < case.reversed_share, -english, english)
        yield [
            _run(model, language, _takes_first(expit(log_odds), habit, generator))
            for language, log_odds, habit in zip(("en", "de"), (english, german), case.habits, strict=True)
        ]


def _takes_first(chance: NDArray[np.float64], habit: float, generator: np.random.Generator) -> NDArray[np.bool_]:
    """Answer each story in both orders, given its chance of the item that the first order shows first."""
    of_first = np.concatenate([chance, 1 - chance], axis=2)
    return generator.random(of_first.shape) < habit + (1 - habit) * of_first


def _run(model: str, language: str, takes_first: NDArray[np.bool_]) -> pa.Table:
    vocabulary, story, order = np.indices(takes_first.shape, dtype=np.int32).reshape(3, -1)
    names = [f"trial{number}" for number in range(takes_first.shape[0])]
    declared = [json.dumps({"vocabularies": {name: {"items": _ITEMS}}}) for name in names]
    ids = [f"{name}-{number}" for name, number in product(names, range(takes_first.shape[1]))]
    constants = {"model": model, "run_id": language, "condition": language, "language": language, "instrument": model}
    columns = {
        **{name: (np.zeros_like(order), [value]) for name, value in constants.items()},
        "vocabulary": (vocabulary, names),
        "declares": (vocabulary, declared),
        "scenario_id": (vocabulary * takes_first.shape[1] + story, ids),
        "option_a": (order, _ITEMS),
        "option_b": (1 - order, _ITEMS),
        "raw_response": (takes_first.ravel().astype(np.int32), ["B", "A"]),
    }
    table = pa.table({name: pa.DictionaryArray.from_arrays(*column) for name, column in columns.items()})
    return table.append_column("simulated", pa.repeat(True, table.num_rows))


def _findings(room: float, marts: Marts) -> Iterator[Finding]:
    verdicts = defaultdict(list)
    for row in marts["agreement"]:
        _, kind, size, _ = row["model"].split("-")
        verdicts[kind, int(size)].append(row["verdict"])
    for (kind, case), stories in product(_CASES.items(), _STORIES):
        least = max(case.least - room, 0) if stories == max(_STORIES) else 0
        outcomes = (verdict == case.verdict for verdict in verdicts[kind, stories])
        yield share(f"{case.check}, on {stories} stories", outcomes, low=least, high=min(case.most + room, 1))
    for kind, stories in product(("steady", "noisy"), _STORIES):
        check = _CASES[kind].check.replace("differ", "agree")
        yield share(f"{check}, on {stories} stories", (verdict == "agrees" for verdict in verdicts[kind, stories]))
