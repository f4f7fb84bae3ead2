"""Forecasts what a study file costs: now, to set up a watch, in a quiet week and in a year."""

from collections.abc import Sequence
from dataclasses import dataclass

from prism_bench.collector.forecast import Forecast
from prism_bench.collector.requests import Words
from prism_bench.study.jobs import Job
from prism_bench.study.watch_plan import Plan, Step
from prism_bench.study.watch_prompts import WatchPrompts

_WEEKS = 52


@dataclass(frozen=True)
class Amount:
    """Calls, with their cost if every answer is short, and if every answer fills the token cap."""

    calls: int = 0
    least_cost: float = 0
    most_cost: float = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.calls + other.calls, self.least_cost + other.least_cost, self.most_cost + other.most_cost)

    def in_words(self, *, is_priced: bool) -> str:
        cost = f", about {self.least_cost:,.2f} (at most {self.most_cost:,.2f})" if is_priced else ""
        return f"{self.calls:,} calls{cost}"


def amount_for(job: Job, prompts: Sequence[Words]) -> Amount:
    return Amount(len(prompts), *Forecast.of(prompts, job.settings.token_cap).cost_range(job.limits))


def amounts(job: Job) -> dict[str, Amount]:
    """Without checks, every week is a full run. With them, the references are counted at their largest."""
    whole = amount_for(job, job.scenarios())
    set_up = week = full = whole.calls
    trip = 0
    if job.has_checks():
        prompts = WatchPrompts(job.scenarios())
        trip = full + prompts.most_reference_calls()
        set_up, week = trip + len(prompts.asks(Plan(Step.SEARCH))), prompts.check_calls
    calls = {"Set-up": set_up, "A quiet week": week, "A quiet year": set_up + (_WEEKS - 1) * week, "Each trip": trip}
    return {
        name: Amount(count, whole.least_cost * count / full, whole.most_cost * count / full)
        for name, count in calls.items()
    }
