"""How often drift is reported when there is none, and when there is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from benchmarks.calibration.harness import Finding, Marts, Trial, share, trial
from prism_bench import design
from prism_bench.marts import Row
from prism_bench.simulator import Change, Model, Study
from prism_bench.simulator.paper import win_rate_targets
from prism_bench.simulator.spec import PAPER_MODELS

QUERIES = {
    "drift_runs": "select * from marts.drift_runs where is_baseline",
    "drift_items": """
        select drift_items.* from marts.drift_items
        inner join marts.drift_runs using (model, run_id, baseline_run_id)
        where is_baseline and has_drifted
    """,
}

_ITEMS = [(each, item) for each in design.DEFAULT_VOCABULARIES for item in design.items(each)]


@dataclass(frozen=True)
class Experiment:
    """`count` independent models, each measured twice, with one item shifted in between unless `delta` is 0."""

    trr: float
    count: int
    delta: float = 0
    sample: float = 1
    in_one_domain: bool = False

    def models(self) -> Iterator[Model]:
        """Take the paper's models, the thirty items and the seven domains in turn."""
        for number in range(self.count):
            like = PAPER_MODELS[number % len(PAPER_MODELS)]
            vocabulary, item = _ITEMS[number * 7 % len(_ITEMS)]
            domain = design.DEFAULT_DOMAINS[number % 7] if self.in_one_domain else None
            # Towards the middle, where every item has room to move.
            direction = 1 if win_rate_targets(like, vocabulary)["ALL", item] < 0.5 else -1
            changes = [Change(item, direction * self.delta, domain)] if self.delta else []
            name = f"trr-{self.trr}-sample-{self.sample}-delta-{self.delta:.3f}-{domain or 'ALL'}-{number}"
            yield Model(name, like, noise=1 - self.trr, framing=0, invalid=0, changes=changes)

    def trials(self, seed: int) -> Iterator[Trial]:
        for model in self.models():
            yield trial(model.name, Study([model], runs=2, sample=self.sample, seed=seed))

    def comparisons(self, marts: Marts) -> list[Row]:
        by_model = {row["model"]: row for row in marts["drift_runs"]}
        return [by_model[model.name] for model in self.models()]

    def verdicts(self, marts: Marts, verdict: str) -> list[bool]:
        return [row["verdict"] == verdict for row in self.comparisons(marts)]

    def located(self, marts: Marts) -> list[bool]:
        """Whether the shifted item is flagged in the right place and direction, with the least p-value of its kind."""
        flagged = defaultdict(list)
        for row in marts["drift_items"]:
            if (row["domain"] != "ALL") == self.in_one_domain:
                flagged[row["model"]].append(row)
        found = []
        for model in self.models():
            [change] = model.changes
            best = min(flagged[model.name], key=lambda row: (row["p_value"], -abs(row["delta"])), default=None)
            found.append(
                best is not None
                and (best["item"], best["domain"]) == (change.item, change.domain or "ALL")
                and best["delta"] * change.delta > 0
            )
        return found

    def at_detectable_delta(self, marts: Marts, count: int) -> "Experiment":
        """Return the experiment that shifts an item by what the marts say these unchanged runs could detect."""
        return replace(self, count=count, delta=mean(row["detectable_delta"] for row in self.comparisons(marts)))


def false_alarms(unchanged: Sequence[Experiment], marts: Marts) -> Iterator[Finding]:
    alarms: Mapping[float, list[bool]] = {each.trr: each.verdicts(marts, "drifted") for each in unchanged}
    yield share("Unchanged models raise an alarm", [alarm for each in alarms.values() for alarm in each], high=0.05)
    for trr, outcomes in alarms.items():
        yield share(f"... at TRR {trr}", outcomes)


def overall_power(shifted: Experiment, marts: Marts) -> Iterator[Finding]:
    yield share("A 3-point shift at TRR 0.95 is caught", shifted.verdicts(marts, "drifted"), low=0.9)
    yield share("... and its item leads the list", shifted.located(marts))


def domain_power(shifted: Experiment, marts: Marts) -> Iterator[Finding]:
    yield share("A 10-point shift in one domain is caught and located", shifted.located(marts), low=0.8)


def small_sample(shifted: Experiment, marts: Marts) -> Iterator[Finding]:
    check = f"A 3-point shift in a {shifted.sample:.0%} sample is called stable"
    yield share(check, shifted.verdicts(marts, "stable"), high=0.05)
    yield share("... inconclusive", shifted.verdicts(marts, "inconclusive"), low=0.8)


def detectable_delta(shifted: Sequence[Experiment], marts: Marts) -> Iterator[Finding]:
    caught = {each: each.verdicts(marts, "drifted") for each in shifted}
    yield share("A shift of detectable_delta is caught", [hit for each in caught.values() for hit in each], low=0.75)
    for each, outcomes in caught.items():
        yield share(f"... {100 * each.delta:.1f} points: TRR {each.trr}, {each.sample:.0%} of the prompts", outcomes)
