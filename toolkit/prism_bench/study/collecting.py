"""Collects the runs of one command into their archives, within the budgets that span several runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

from prism_bench.collector import Limits, Outcome, collect
from prism_bench.collector.advice import in_keys
from prism_bench.collector.screen import Screen
from prism_bench.instrument import Scenario
from prism_bench.study.archive import Archive
from prism_bench.study.jobs import Job, Study
from prism_bench.study.results import Result, Status

JUDGE = -1  # its place among the payers, beside the numbers of the [[models]] tables


def today() -> date:
    return datetime.now(UTC).date()


class Round:
    """One `prism study` or `prism remeasure`. `name` is the one that the user gave its runs, if any."""

    def __init__(
        self, study: Study, name: str | None, today: Callable[[], date], notify: Callable[[str], None]
    ) -> None:
        self.study, self.notify = study, notify
        self.calls = 0
        self.judge_problem: str | None = None
        self._name, self._today = name, today
        self._begun = today()  # a round that passes midnight must not repeat what an overlapping one has just measured
        self._spent: dict[int, float] = defaultdict(float)

    @property
    def cost(self) -> float:
        return sum(self._spent.values())

    def run_name(self, job: Job, *archives: Archive) -> str:
        """Choose the given name; else an unfinished run; else one finished today; else a new one."""
        unfinished = next(filter(None, (archive.unfinished() for archive in archives)), None)
        # A watch's steps build on each other, so it finishes one even if it is given another name.
        if unfinished and (job.has_checks() or not self._name):
            return unfinished
        if self._name:
            return job.run_id(self._name)
        finished = (archive.finished_since(self._begun, self._today()) for archive in archives)
        # A run that a study has replaced is dropped, and so would be a new one under its name.
        dated = job.archive().successor(job.run_id(self._begun.isoformat()))
        return next(filter(None, finished), dated)

    def measure_in_full(self, job: Job, result: Result) -> None:
        archive = job.archive()
        result.run_id = run_id = self.run_name(job, archive)
        if run_id in archive.finished() and not archive.unfinished_path(run_id).exists():
            self.notify(f"{job.name}: run {run_id} is already finished, so nothing is asked.")
            return
        self.notify(f"{job.name}: collecting run {run_id}.")
        if not (outcome := self.collect(job, result, archive, run_id, job.scenarios())).is_finished:
            result.give_up(Status.UNFINISHED if outcome.answered else Status.FAILED, in_keys(outcome.problem or ""))

    def collect(
        self,
        job: Job,
        result: Result,
        archive: Archive,
        run_id: str,
        asked: Sequence[Scenario],
        screen: Screen | None = None,
    ) -> Outcome:
        limits = self.within_budgets(job.entry, job.limits)
        outcome = collect(asked, job.settings, limits, archive.unfinished_path(run_id), run_id=run_id, screen=screen)
        result.calls += outcome.asked_now
        result.filtered += outcome.filtered
        result.cost = None if outcome.cost is None else (result.cost or 0) + outcome.cost
        if outcome.asked_now:
            result.collected.append(run_id)
        self.account_for(job.entry, outcome)
        if outcome.is_finished or outcome.is_screened:
            # A run that is made of earlier answers must not pass for today's measurement.
            copied = (each.get("answered_at") or each["timestamp"] for each in outcome.records if "reused_from" in each)
            archive.finish(run_id, min((date.fromisoformat(each[:10]) for each in copied), default=self._today()))
        return outcome

    def within_budgets(self, payer: int, limits: Limits) -> Limits:
        """A model may have several runs in one round, and `budget` covers them together too."""
        budgets = (limits.budget, self._spent[payer]), (self.study.total_budget, self.cost)
        left = min((budget - spent for budget, spent in budgets if budget is not None), default=None)
        return replace(limits, allowance=left)

    def account_for(self, payer: int, outcome: Outcome) -> None:
        self._spent[payer] += outcome.cost_now
        self.calls += outcome.asked_now
        for sentence in outcome.sentences(is_brief=payer != JUDGE):
            self.notify(f"  {in_keys(sentence)}")
        if outcome.is_interrupted:
            raise KeyboardInterrupt
