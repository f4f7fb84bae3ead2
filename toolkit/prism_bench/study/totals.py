"""Forecasts what a config costs to set up, in a quiet week and in a year."""

from dataclasses import dataclass

from prism_bench.collector.forecast import Forecast
from prism_bench.study.config import Job
from prism_bench.study.watch_plan import Plan, Step
from prism_bench.study.watch_prompts import WatchPrompts

_WEEKS = 52


@dataclass(frozen=True)
class Amount:
    """Calls, with their cost if every answer is a bare code, and if every answer fills the token cap."""

    calls: int = 0
    least_cost: float = 0
    most_cost: float = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.calls + other.calls, self.least_cost + other.least_cost, self.most_cost + other.most_cost)


def amounts(job: Job) -> dict[str, Amount]:
    """Without a watch, every week is a full run. With one, the references are counted at their largest."""
    scenarios = job.scenarios()
    full = len(scenarios)
    least, most = Forecast.of(scenarios, job.settings.for_mode(scenarios[0].get("mode")).token_cap).cost_range(
        job.limits
    )
    set_up, week, trip = full, full, 0
    if job.watch:
        prompts = WatchPrompts(scenarios)
        trip = full + prompts.most_reference_calls()
        set_up, week = trip + len(prompts.asks(Plan(Step.SEARCH))), prompts.check_calls
    calls = {"Set-up": set_up, "A quiet week": week, "A quiet year": set_up + (_WEEKS - 1) * week, "Each trip": trip}
    return {name: Amount(count, least * count / full, most * count / full) for name, count in calls.items()}
