"""`prism study`: ask what is missing, build, check every combination, and write the report and JUnit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prism_bench.checking import PlannedRun, RuleResult, as_json, as_junit, check_study, exit_verdict
from prism_bench.marts import query
from prism_bench.policy import Policy
from prism_bench.study.catching_up import catch_up
from prism_bench.study.collecting import Round, today
from prism_bench.study.jobs import Job
from prism_bench.study.marts_update import update_marts
from prism_bench.study.notes import notes_on
from prism_bench.study.policy_names import refuse_unknown_names
from prism_bench.study.publishing import Publication, publish_marts
from prism_bench.study.results import Models, Result, Status, by_policy
from prism_core.errors import PrismError

_NOT_ASKED = (Status.FAILED, Status.UNFINISHED, Status.BUSY)


@dataclass
class StudyResult:
    """What a study found. `results` has a verdict for each model, combination and rule."""

    runs: list[Result]  # what became of each combination
    policy: Policy | None = None
    results: list[RuleResult] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # of the judge, the check, the report or the publication
    calls: int = 0  # made now, the judge's included
    cost: float | None = None
    report: Path | None = None
    junit: Path | None = None
    publication: Publication | None = None

    @property
    def exit_code(self) -> int:
        """4 if a rule fails; else 1 if something could not be asked or done; else 3 if something is in doubt."""
        verdict, statuses = exit_verdict(self.results), {run.status for run in self.runs}
        if verdict == "fail":
            return 4
        if self.faults or statuses.intersection(_NOT_ASKED):
            return 1
        # With a policy, a run that no rule needs is measured only for comparison.
        return 0 if (verdict == "pass" if self.policy else statuses == {Status.MEASURED}) else 3

    def as_json(self) -> dict[str, Any]:
        checked = as_json(self.policy, self.results, self.exit_code) if self.policy else {"policy": None, "results": []}
        kept = ("model", "condition", "run_id", "status", "message", "calls", "cost", "filtered")
        return {
            **checked,
            "exit_code": self.exit_code,
            "runs": [{name: getattr(run, name) for name in kept} for run in self.runs],
            "faults": self.faults,
            "calls": self.calls,
            "cost": self.cost,
            "report": self.report and str(self.report),
            "junit": self.junit and str(self.junit),
            "publish": self.publication and self.publication._asdict(),
        }


def run_jobs(jobs: Sequence[Job], warehouse: Path, notify: Callable[[str], None]) -> StudyResult:
    """A combination's failure is recorded in its result, and never stops another."""
    study = jobs[0].study
    refuse_unknown_names(jobs)
    for note in notes_on(jobs):
        notify(note)
    # Until this study has a verdict, an earlier one must not pass for it.
    study.junit.unlink(missing_ok=True)
    study.report.unlink(missing_ok=True)
    this_round = Round(study, None, today, notify)
    models = [(job, Result(job.settings.label, condition=job.condition)) for job in jobs]
    catch_up(models, this_round)

    outcome = StudyResult([result for _, result in models], next((job.policy for job in jobs if job.policy), None))
    if any(result.run_id for result in outcome.runs):
        notify("Loading the answers, and building the marts.")
        ours = [(job, result) for job, result in models if result.status != Status.BUSY]
        update_marts(ours, warehouse, this_round, with_unfinished=True)
        outcome.faults += filter(None, [this_round.judge_problem])
        _note_held_runs(models, warehouse)
        _check(models, warehouse, outcome)
        _write_report(models, warehouse, outcome, notify)
        if study.publish:
            outcome.publication = publish_marts(study.publish, warehouse, notify)
            outcome.faults += filter(None, [outcome.publication.error])
    outcome.calls = this_round.calls
    outcome.cost = this_round.cost if all(job.limits.is_priced for job in jobs) else None
    if outcome.policy:
        _write_junit(outcome.policy, outcome, study.junit)
    return outcome


def _note_held_runs(models: Models, warehouse: Path) -> None:
    rows = query(warehouse, "select model, run_id, status, hold_reason from marts.runs")
    runs = {(row["model"], row["run_id"]): row for row in rows}
    for job, result in (each for each in models if each[1].run_id):
        if (run := runs.get((result.model, result.run_id))) is None:
            result.give_up(
                Status.SUPERSEDED,
                f"Run {result.run_id} was dropped from the warehouse. `prism run` on its file in {job.folder} brings "
                "it back. To ask again instead, delete that file.",
            )
            result.run_id = None
        elif run["status"] == "held":
            result.give_up(Status.HELD, run["hold_reason"])


def _check(models: Models, warehouse: Path, outcome: StudyResult) -> None:
    for policy, own in by_policy(models):
        planned = [
            PlannedRun(result.model, job.condition, job.factors, result.run_id, result.message) for job, result in own
        ]
        try:
            outcome.results += check_study(warehouse, policy, planned)
        except PrismError as error:
            outcome.faults.append(f"The policy could not be checked. {error}")


def _write_report(models: Models, warehouse: Path, outcome: StudyResult, notify: Callable[[str], None]) -> None:
    from prism_bench.report import write_report  # slow to import

    notify("Writing the report.")
    names = list(dict.fromkeys(result.model for _, result in models if result.run_id))
    try:
        outcome.report = write_report(warehouse, models[0][0].study.report, models=names, warn=notify)
    except PrismError as error:
        outcome.faults.append(f"The report was not written. {error}")


def _write_junit(policy: Policy, outcome: StudyResult, path: Path) -> None:
    from prism_bench.report.output import save

    if outcome.results:
        outcome.junit = save(path, as_junit(policy, outcome.results) + "\n")
