"""One round of re-measurement: collect for each model, load and build, then read each verdict."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from prism_bench.checking import PlannedRun, check_study
from prism_bench.collector.advice import in_keys
from prism_bench.collector.records import file_stem
from prism_bench.collector.reply_file import exclusive
from prism_bench.drift import latest_drift
from prism_bench.marts import query
from prism_bench.study.collecting import Round, today
from prism_bench.study.jobs import Job
from prism_bench.study.marts_update import update_marts
from prism_bench.study.results import Models, Result, Status, by_policy, recording_failure
from prism_bench.study.watch_plan import Plan, Step
from prism_bench.study.watching import Watch
from prism_core.errors import InputError, PrismError
from prism_core.storage.kept_open import kept_open


def remeasure(
    jobs: Sequence[Job], warehouse: Path, run_id: str | None, notify: Callable[[str], None], full: bool = False
) -> list[Result]:
    """A model's failure is recorded in its result, and never stops another model. `full` measures watched ones too."""
    if run_id is not None and run_id != file_stem(run_id):
        raise InputError(f"--run {run_id!r} also names a file. Use letters, digits, dots and dashes only.")
    for note in dict.fromkeys(note for job in jobs for note in job.plan.notes):
        notify(in_keys(note))
    models = [(job, Result(job.settings.label, condition=job.condition)) for job in jobs]
    this_round = Round(jobs[0].study, run_id, today, notify)
    checked = [(job, result) for job, result in models if job.has_checks()]
    in_full = [(job, result) for job, result in models if not job.has_checks()]
    with ExitStack() as locks:
        watches = []
        for job, result in checked:
            with recording_failure(result):
                locks.enter_context(exclusive(job.folder))
                watches.append(Watch(job, result, this_round, is_full_wanted=full))
        while watches:
            watches = _take_a_step(watches, warehouse, this_round)
    for job, result in in_full:
        with recording_failure(result), exclusive(job.folder):
            this_round.measure_in_full(job, result)
    ours = [(job, result) for job, result in models if result.status != Status.BUSY]
    if any(job.finished_runs() for job, _ in ours):
        with recording_failure(*(result for _, result in ours)):
            _read_verdicts(ours, warehouse, this_round)
    return [result for _, result in models]


def _take_a_step(watches: Sequence[Watch], warehouse: Path, this_round: Round) -> list[Watch]:
    """Ask each watch's next step, and return those that may have another. They share one build for each step."""
    due: list[tuple[Watch, Plan]] = []
    with recording_failure(*(watch.result for watch in watches)):
        if any(watch.job.finished_runs() for watch in watches):
            update_marts([(watch.job, watch.result) for watch in watches], warehouse, this_round)
        for watch in watches:
            with recording_failure(watch.result):
                if watch.result.status == Status.MEASURED and (plan := watch.plan(warehouse)):
                    due.append((watch, plan))
    going = []
    # Checks go first, so that one model's set-up cannot spend what the others' checks need.
    for watch, plan in sorted(due, key=lambda each: each[1].step is not Step.CHECK):
        with recording_failure(watch.result):
            if watch.ask(plan):
                going.append(watch)
    return going


def _read_verdicts(models: Models, warehouse: Path, this_round: Round) -> None:
    update_marts(models, warehouse, this_round)
    with kept_open(warehouse):
        for job, result in models:
            with recording_failure(result):
                if result.status == Status.MEASURED:
                    _read_verdict(job, result, warehouse)
                if job.watch and not result.drift:
                    _tell_suspicion(result, warehouse)
        _check_policies(models, warehouse)
    if this_round.judge_problem:
        for _, result in models:
            result.give_up(Status.FAILED, this_round.judge_problem)


def _check_policies(models: Models, warehouse: Path) -> None:
    """Judge the latest full run of each series that has a drift verdict."""
    for policy, own in by_policy(models):
        if not any(result.drift for _, result in own):
            continue
        planned = [
            PlannedRun(
                result.model, job.condition, job.factors, result.drift.run_id if result.drift else None, result.message
            )
            for job, result in own
        ]
        with recording_failure(*(result for _, result in own)):
            for rule in check_study(warehouse, policy, planned):
                # A run that a rule needs and the file lacks is told with the model's first series.
                of_model = [result for _, result in own if result.model == rule.model]
                result = next((each for each in of_model if each.condition == rule.condition), of_model[0])
                if result.drift:
                    result.policy.append(rule)


def _read_verdict(job: Job, result: Result, warehouse: Path) -> None:
    """The drift report is about the latest published run and check, so give it only if this is one of them."""
    sql = """select status, hold_reason, coalesce(checks.is_series_latest, runs.is_series_latest) as is_latest
        from marts.runs left join marts.watch_checks as checks using (model, run_id) where model = ? and run_id = ?"""
    run = next(iter(query(warehouse, sql, [result.model, result.run_id])), None)
    if run and run["status"] == "held":
        result.give_up(Status.HELD, run["hold_reason"])
    elif not run or not run["is_latest"]:
        result.give_up(Status.SUPERSEDED, "This run was dropped, or a later one is published. See `prism drift`.")
    else:
        drift = latest_drift(warehouse, result.model, job.condition)
        if job.baseline_run_id() not in (None, drift.baseline_run_id):
            raise PrismError(
                f"Its baseline, run {job.baseline}, is held or dropped, so there is no verdict. "
                "Name a published run, or see `prism show runs`."
            )
        result.drift = drift


def _tell_suspicion(result: Result, warehouse: Path) -> None:
    """Without a confirming run there is no verdict, but what the check saw must not be lost."""
    sql = """from marts.watch_checks
        where model = ? and condition = ? and is_series_latest and verdict = 'tripped' and confirming_run_id is null"""
    for check in query(warehouse, sql, [result.model, result.condition]):
        result.note(f"Check {check['run_id']} tripped, and is not confirmed: {check['suspicion']}")
        result.note(check["refusal_change"])
        result.note(check["served_change"])
