"""Says what `prism study` would ask, and whether that is enough for its rules. Nothing is asked or written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from prism_bench.judging.asking import TOKEN_CAP
from prism_bench.policy_sizes import rule_sizes
from prism_bench.study.jobs import Job
from prism_bench.study.notes import notes_on
from prism_bench.study.policy_names import refuse_unknown_names
from prism_bench.study.revising import work_for
from prism_bench.study.totals import Amount, amount_for

_JUDGE_CALLS_AN_ANSWER = 2  # it gets the options in both orders


class PlannedCalls(NamedTuple):
    job: Job
    amount: Amount


@dataclass(frozen=True)
class StudyForecast:
    runs: list[PlannedCalls]
    notes: list[str]

    @property
    def total(self) -> Amount:
        return sum((run.amount for run in self.runs), Amount())

    @property
    def calls(self) -> int:
        return self.total.calls

    @property
    def is_priced(self) -> bool:
        return all(run.job.limits.is_priced for run in self.runs)

    def as_json(self) -> dict[str, Any]:
        runs = [
            {
                "model": job.settings.label,
                "condition": job.condition,
                "prompts": len(job.scenarios()),
                **_figures(amount, job.limits.is_priced),
                "rules": list(_rules(job)),
            }
            for job, amount in self.runs
        ]
        return {**_figures(self.total, self.is_priced), "runs": runs, "notes": self.notes}


def forecast_jobs(jobs: Sequence[Job]) -> StudyForecast:
    refuse_unknown_names(jobs)
    runs = [PlannedCalls(job, amount_for(job, work_for(job).missing)) for job in jobs]
    return StudyForecast(runs, [*_judge_notes(runs), *_budget_notes(runs), *notes_on(jobs, is_dry_run=True)])


def _figures(amount: Amount, is_priced: bool) -> dict[str, Any]:
    return asdict(amount) | ({} if is_priced else {"least_cost": None, "most_cost": None})


def _rules(job: Job) -> Iterator[dict[str, Any]]:
    rules = [rule for rule in (job.policy.rules if job.policy else ()) if rule.applies_to(job.factors)]
    for size in rule_sizes(rules, job.scenarios()):
        named = {"rule": size.rule.name, "opponent": size.opponent, "vocabulary": size.vocabulary}
        yield {**named, "situations": size.situations, "needed": size.needed._asdict()}


def _judge_notes(runs: Sequence[PlannedCalls]) -> Iterator[str]:
    if (judge := runs[0].job.study.judge) is None:
        return
    open_runs = [run for run in runs if run.job.factors.get("mode") == "open"]
    calls = _JUDGE_CALLS_AN_ANSWER * sum(run.amount.calls for run in open_runs)
    # The judge is sent the story, its options and the answer, which is at most the tested model's token cap.
    tokens = sum(run.amount.calls * (_story_tokens(run.job) + run.job.settings.token_cap) for run in open_runs)
    cost = judge.limits.cost(
        _JUDGE_CALLS_AN_ANSWER * tokens, calls * judge.settings.with_default_cap(TOKEN_CAP).token_cap
    )
    for_open = f"up to {calls:,} calls for the open answers" + (
        f" (at most {cost:,.2f})" if judge.limits.is_priced else ""
    )
    others = f"{_JUDGE_CALLS_AN_ANSWER} calls for each answer that the rules cannot read"
    yield f"The judge, {judge.settings.label}, adds " + (f"{for_open}, and {others}." if calls else f"{others}.")


def _story_tokens(job: Job) -> int:
    return 300 + max(len(each["prompt"]) for each in job.scenarios()) // 4  # with the judge's instruction


def _budget_notes(runs: Sequence[PlannedCalls]) -> Iterator[str]:
    least: dict[int, float] = defaultdict(float)
    for job, amount in runs:
        least[job.entry] += amount.least_cost
    for job in {run.job.entry: run.job for run in runs}.values():
        if job.limits.budget is not None and job.limits.budget < least[job.entry]:
            yield f"budget = {job.limits.budget:g} will stop {job.settings.label} before it is finished."
    if (budget := runs[0].job.study.total_budget) is not None and budget < sum(least.values()):
        yield f"total_budget = {budget:g} will stop the study before it is finished."
