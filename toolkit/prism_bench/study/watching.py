"""Takes a watched model through the steps that are due in one round, each at most once."""

from dataclasses import replace
from pathlib import Path

from prism_bench.building.upgrade import connect_to_marts
from prism_bench.collector.advice import in_keys
from prism_bench.study.archive import Archive
from prism_bench.study.collecting import Round
from prism_bench.study.jobs import Job
from prism_bench.study.results import Result, Status
from prism_bench.study.watch_plan import Plan, Step, read_plan
from prism_bench.study.watch_prompts import WatchPrompts

_JUDGED = (Step.FULL, Step.SEARCH, Step.CHECK)  # a round reports on the first of these that it has


class Watch:
    """A round's full run is called NAME, and its others NAME.search, NAME.reference and NAME.check."""

    def __init__(self, job: Job, result: Result, this_round: Round, *, is_full_wanted: bool) -> None:
        self.job, self.result = job, result
        self._round = this_round
        self._is_full_wanted = is_full_wanted
        name = this_round.run_name(job, job.archive(), job.watch_archive())
        self._name = next((name.removesuffix(f".{step}") for step in Step if name.endswith(f".{step}")), name)
        self._has_news = False
        self._name_the_result()

    def plan(self, warehouse: Path) -> Plan | None:
        """Return what to ask next, or None when this round is done. The marts must have all finished runs."""
        plan = Plan(Step.FULL)
        if self.job.finished_runs():
            with connect_to_marts(warehouse) as connection:
                plan = read_plan(connection, self.result.model, self.job.condition)
        begun = [step for step in Step if self._archive(step).unfinished_path(self._run_id(step)).exists()]
        if begun:
            return replace(plan, step=begun[0])
        if self._is_full_wanted and not self._is_finished(Step.FULL):
            return replace(plan, step=Step.FULL)
        is_done = any(map(self._is_finished, _JUDGED if plan.step is Step.CHECK else [plan.step]))
        if is_done and not self._has_news:
            self._round.notify(f"{self.job.name}: run {self.result.run_id} is already finished, so nothing is asked.")
        return None if is_done else plan

    def ask(self, plan: Plan) -> bool:
        """Collect one step, and return whether it was finished."""
        step = plan.step
        scenarios = WatchPrompts(self.job.scenarios()).scenarios(plan)
        self._round.notify(f"{self.job.name}: collecting run {self._run_id(step)}.")
        outcome = self._round.collect(self.job, self.result, self._archive(step), self._run_id(step), scenarios)
        problem = f"Run {self._run_id(step)} is not finished. {in_keys(outcome.problem or '')}"
        if outcome.is_finished:
            self._has_news |= step in _JUDGED
            self._name_the_result()
        elif self._has_news and step in (Step.SEARCH, Step.REFERENCE):
            self.result.note(problem)  # an unfinished set-up must not hide the verdict just reached
        else:
            self.result.run_id = self._run_id(step)
            has_begun = outcome.answered or self._has_news
            self.result.give_up(Status.UNFINISHED if has_begun else Status.FAILED, problem)
        return outcome.is_finished

    def _name_the_result(self) -> None:
        self.result.run_id = self._run_id(next(filter(self._is_finished, _JUDGED), Step.CHECK))

    def _is_finished(self, step: Step) -> bool:
        return self._run_id(step) in self._archive(step).finished()

    def _run_id(self, step: Step) -> str:
        return self._name if step is Step.FULL else f"{self._name}.{step}"

    def _archive(self, step: Step) -> Archive:
        return self.job.archive() if step is Step.FULL else self.job.watch_archive()
