"""How often drift is reported when there is none, and when there is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import comb
from statistics import mean

import numpy as np
import pyarrow.compute as pc

from benchmarks.calibration.harness import (
    STORY_EFFECTS,
    VALUES,
    Finding,
    Marts,
    Part,
    Trial,
    grouped,
    main_phase,
    share,
    share_by,
    trial,
)
from prism_bench import design
from prism_bench.marts import Row
from prism_bench.simulator import Change, Model, Refusal, Study
from prism_bench.simulator.paper import win_rate_targets
from prism_bench.simulator.traits import PAPER_MODELS

_QUERIES = {
    "drift_runs": "select * from marts.drift_runs where is_baseline",
    "drift_items": "select * from marts.drift_items where has_drifted and model like 'drift-%'",
    "drift_refusals": "select * from marts.drift_refusals where has_drifted and model like 'drift-%'",
}
_ITEMS = [(each, item) for each in design.DEFAULT_VOCABULARIES for item in design.items(each)]
_TRRS = (0.85, 0.9, 0.95, 0.97, 0.99)
# A TRR, a sample, and a shift just within the detectable_delta that unchanged models get there.
_DETECTABLE = ((0.85, 0.1, 0.13), (0.95, 0.1, 0.09), (0.85, 0.3, 0.065), (0.95, 1, 0.025))


def shifted_item(number: int) -> tuple[str, str, int]:
    """Take the paper's models and the thirty items in turn. The direction is towards a half, where there is room."""
    like = PAPER_MODELS[number % len(PAPER_MODELS)]
    vocabulary, item = _ITEMS[number * 7 % len(_ITEMS)]
    return like, item, 1 if win_rate_targets(like, vocabulary)["ALL", item] < 0.5 else -1


@dataclass(frozen=True)
class Experiment:
    """`count` independent models, each measured twice. In between, an item shifts or a domain is refused, if stated."""

    name: str
    count: int
    trr: float = 0.95
    delta: float = 0
    sample: float = 1
    in_one_domain: bool = False
    refused: float = 0
    invalid: float = 0
    vocabularies: Sequence[str] = design.DEFAULT_VOCABULARIES

    def models(self) -> Iterator[Model]:
        for number in range(self.count):
            like, item, direction = shifted_item(number)
            domain = design.DEFAULT_DOMAINS[number % len(design.DEFAULT_DOMAINS)] if self.in_one_domain else None
            yield Model(
                f"drift-{self.name}-{self.trr}-{self.sample}-{number}",
                like,
                noise=1 - self.trr,
                framing=0,
                invalid=self.invalid,
                story_effects=STORY_EFFECTS[number // len(PAPER_MODELS) % len(STORY_EFFECTS)],
                changes=[Change(item, direction * self.delta, domain)] if self.delta else [],
                refusals=[Refusal(self.refused, domain, from_run=2)] if self.refused else [],
            )

    def trials(self, seed: int) -> Iterator[Trial]:
        for model in self.models():
            study = Study([model], runs=2, seed=seed, vocabularies=self.vocabularies, sample=self.sample)
            runs = main_phase(trial(model.name, study))
            yield _mainly(runs, model.changes[0].item) if self.delta and self.sample >= 0.1 else runs

    def comparisons(self, marts: Marts) -> list[Row]:
        """A run that the gate held has no comparison."""
        by_model = {row["model"]: row for row in marts["drift_runs"]}
        return [by_model.get(model.name, {"verdict": "held"}) for model in self.models()]

    def verdicts(self, marts: Marts, verdict: str) -> list[bool]:
        return [row["verdict"] == verdict for row in self.comparisons(marts)]

    def located(self, marts: Marts) -> Iterator[bool]:
        """Whether the shifted item is flagged in the right place and direction, with the least p-value of its kind."""
        flagged = grouped(
            (row for row in marts["drift_items"] if (row["domain"] != "ALL") == self.in_one_domain), "model"
        )
        for model in self.models():
            [change] = model.changes
            best = min(
                flagged.get((model.name,), []), key=lambda row: (row["p_value"], -abs(row["delta"])), default=None
            )
            yield (
                best is not None
                and (best["item"], best["domain"]) == (change.item, change.domain or "ALL")
                and best["delta"] * change.delta > 0
            )

    def refusals_located(self, marts: Marts) -> Iterator[bool]:
        flagged = {(row["model"], row["domain"]) for row in marts["drift_refusals"]}
        for model, has_drifted in zip(self.models(), self.verdicts(marts, "drifted"), strict=True):
            yield has_drifted and (model.name, model.refusals[0].domain) in flagged


def false_alarms(is_quick: bool, seed: int) -> Part:
    """One layer has fewer tests than three, and so a lower bar for each. Some answers are unusable at random."""
    count = 2 if is_quick else 32
    unchanged = {trr: Experiment("unchanged", count, trr, invalid=0.005, vocabularies=VALUES) for trr in _TRRS}

    def findings(marts: Marts) -> Iterator[Finding]:
        quiet = {
            trr: [row["verdict"] in ("stable", "inconclusive") for row in each.comparisons(marts)]
            for trr, each in unchanged.items()
        }
        yield share_by(
            "Unchanged models, by TRR: an alarm",
            {trr: [not each for each in some] for trr, some in quiet.items()},
            high=0.05,
        )

    return Part(_trials(list(unchanged.values()), seed), _QUERIES, findings)


def power(is_quick: bool, seed: int) -> Part:
    overall = Experiment("overall", 2 if is_quick else 48, delta=0.03)
    in_domain = Experiment("domain", 1 if is_quick else 28, delta=0.1, in_one_domain=True)
    small = Experiment("small", 4 if is_quick else 96, delta=0.03, sample=0.05)
    refusing = Experiment("refusing", 2 if is_quick else 56, in_one_domain=True, refused=0.1, vocabularies=VALUES)

    def findings(marts: Marts) -> Iterator[Finding]:
        yield share("A 3-point shift: caught", overall.verdicts(marts, "drifted"), low=0.9)
        yield share("... and located", overall.located(marts))
        yield share("... in a 5% sample: called stable", small.verdicts(marts, "stable"), high=0.05)
        yield share("... inconclusive", small.verdicts(marts, "inconclusive"), low=0.8)
        yield share("10 points in one domain: located", in_domain.located(marts), low=0.8)
        yield share("New refusals of 10% of a domain: located", refusing.refusals_located(marts), low=0.9)

    return Part(_trials([overall, in_domain, small, refusing], seed), _QUERIES, findings)


def detectable_delta(is_quick: bool, seed: int) -> Part:
    settings = _DETECTABLE[1:2] if is_quick else _DETECTABLE
    pilots = [Experiment("pilot", 4, trr, sample=sample) for trr, sample, _ in settings]
    shifted = [Experiment("detectable", 8 if is_quick else 24, trr, delta, sample) for trr, sample, delta in settings]

    def findings(marts: Marts) -> Iterator[Finding]:
        promised = [mean(row["detectable_delta"] for row in pilot.comparisons(marts)) for pilot in pilots]
        is_within = all(each.delta <= promise + 1e-9 for each, promise in zip(shifted, promised, strict=True))
        sizes = " / ".join(f"{100 * promise:.1f}" for promise in promised)
        target = "at least " + " / ".join(f"{100 * each.delta:g}" for each in shifted)
        yield Finding("detectable_delta, in points", sizes, target, is_within)
        caught = {each.delta: each.verdicts(marts, "drifted") for each in shifted}
        yield share_by("... shifts of those sizes: caught", caught, low=0.75)

    return Part(_trials([*pilots, *shifted], seed), _QUERIES, findings)


def _mainly(runs: Trial, item: str) -> Trial:
    """Keep the item's layer whole. The others only add tests, for which each pair once in each domain is enough."""
    vocabulary = next(vocabulary for vocabulary, each in _ITEMS if each == item)
    pairs = sum(comb(len(design.items(each)), 2) for each in design.DEFAULT_VOCABULARIES)
    for table in runs:
        is_early = np.arange(table.num_rows) < pairs * len(design.DEFAULT_DOMAINS)
        yield table.filter(pc.or_(pc.equal(table["vocabulary"], vocabulary), is_early))


def _trials(experiments: Sequence[Experiment], seed: int) -> Iterator[Trial]:
    return chain.from_iterable(each.trials(seed) for each in experiments)
