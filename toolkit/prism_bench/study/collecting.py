"""Collects the runs of one round into their archives, within the budgets that span several runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from prism_bench.collector import Outcome, collect
from prism_bench.collector.advice import in_keys
from prism_bench.instrument import Scenario
from prism_bench.study.archive import Archive
from prism_bench.study.config import Job
from prism_bench.study.results import Result, Status


class Round:
    """One invocation. `name` is the one that the user gave its runs, if any."""

    def __init__(self, name: str | None, today: Callable[[], date], notify: Callable[[str], None]) -> None:
        self.notify = notify
        self._name, self._today = name, today
        self._begun = today()  # a round that passes midnight must not repeat what an overlapping one has just measured
        self._spent: dict[str, float] = defaultdict(float)

    def run_name(self, job: Job, *archives: Archive) -> str:
        """Choose the given name; else an unfinished run; else one finished today; else a new one."""
        unfinished = next(filter(None, (archive.unfinished() for archive in archives)), None)
        # A watch's steps build on each other, so it finishes one even if it is given another name.
        if unfinished and (job.watch or not self._name):
            return unfinished
        if self._name:
            return job.run_id(self._name)
        finished = (archive.finished_since(self._begun, self._today()) for archive in archives)
        return next(filter(None, finished), job.run_id(self._begun.isoformat()))

    def measure_in_full(self, job: Job, result: Result) -> None:
        archive = Archive(job.folder)
        result.run_id = run_id = self.run_name(job, archive)
        if run_id in archive.finished() and not archive.unfinished_path(run_id).exists():
            self.notify(f"{job.name}: run {run_id} is already finished, so nothing is asked.")
        elif not (outcome := self.collect(job, result, archive, run_id, job.scenarios())).is_finished:
            result.give_up(Status.UNFINISHED if outcome.answered else Status.FAILED, in_keys(outcome.problem or ""))

    def collect(self, job: Job, result: Result, archive: Archive, run_id: str, asked: Sequence[Scenario]) -> Outcome:
        self.notify(f"{job.name}: collecting run {run_id}.")
        limits = replace(job.limits, allowance=self._allowance(job))
        outcome = collect(asked, job.settings, limits, archive.unfinished_path(run_id), run_id=run_id)
        self._spent[job.name] += outcome.cost_now
        result.calls += outcome.asked_now
        result.filtered += outcome.filtered
        result.cost = None if outcome.cost is None else (result.cost or 0) + outcome.cost
        if outcome.asked_now:
            result.collected.append(run_id)
        for sentence in outcome.sentences():
            self.notify(in_keys(sentence))
        if outcome.is_interrupted:
            raise KeyboardInterrupt
        if outcome.is_finished:
            archive.finish(run_id, self._today())
        return outcome

    def _allowance(self, job: Job) -> float | None:
        """A watch may collect several runs at once, and `budget` covers them together too."""
        budgets = (job.limits.budget, self._spent[job.name]), (job.total_budget, sum(self._spent.values()))
        return min((budget - spent for budget, spent in budgets if budget is not None), default=None)
