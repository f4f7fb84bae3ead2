"""One round of re-measurement: collect for each model, load and build once, then read each verdict."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from prism_bench.collector import collect
from prism_bench.collector.advice import in_keys
from prism_bench.collector.records import file_stem
from prism_bench.collector.response_file import BusyError, exclusive
from prism_bench.drift import DriftReport, latest_drift
from prism_bench.marts import query
from prism_bench.remeasure.archive import Archive
from prism_bench.remeasure.config import Job
from prism_ingest.decisions import accept, set_baseline
from prism_ingest.errors import InputError, PrismError
from prism_ingest.locks import writer_lock
from prism_ingest.options import DEFAULT_CONDITION


class Status(StrEnum):
    MEASURED = "measured"  # the only one that has a drift verdict
    HELD = "held"
    SUPERSEDED = "superseded"
    BUSY = "busy"
    UNFINISHED = "unfinished"
    FAILED = "failed"


@dataclass
class Result:
    """What became of one model. It counts as measured until a step says otherwise."""

    model: str
    run_id: str | None = None
    status: Status = Status.MEASURED
    message: str | None = None
    calls: int = 0
    cost: float | None = None
    filtered: int = 0
    drift: DriftReport | None = None
    condition: str = DEFAULT_CONDITION

    def as_json(self) -> dict[str, Any]:
        verdict = self.drift.verdict if self.drift else None
        return {**vars(self), "verdict": verdict, "drift": self.drift.as_json() if self.drift else None}

    def give_up(self, status: Status, message: str | None) -> None:
        if self.status == Status.MEASURED:
            self.status, self.message = status, message
        else:
            self.message = f"{self.message} {message}"


def remeasure(jobs: Sequence[Job], warehouse: Path, run_id: str | None, notify: Callable[[str], None]) -> list[Result]:
    """A model's failure is recorded in its result, and never stops another model."""
    if run_id is not None and run_id != file_stem(run_id):
        raise InputError(f"--run {run_id!r} also names a file. Use letters, digits, dots and dashes only.")
    results = [Result(job.settings.label, condition=job.condition) for job in jobs]
    begun = _today()  # a round that passes midnight must not repeat what an overlapping one has just measured
    for job, result in zip(jobs, results, strict=True):
        with _recording_failure(result), exclusive(job.folder):
            _collect(job, result, job.run_id(run_id or Archive(job.folder).run_for(begun, _today())), notify)
    ours = [(job, result) for job, result in zip(jobs, results, strict=True) if result.status != Status.BUSY]
    if any(Archive(job.folder).finished() for job, _ in ours):
        with _recording_failure(*(result for _, result in ours)), writer_lock(warehouse):
            _publish(ours, warehouse)
    return results


def _collect(job: Job, result: Result, run_id: str, notify: Callable[[str], None]) -> None:
    archive = Archive(job.folder)
    result.run_id = run_id
    path = archive.unfinished_path(run_id)
    if run_id in archive.finished() and not path.exists():
        notify(f"{job.name}: run {run_id} is already finished, so nothing is asked.")
        return
    notify(f"{job.name}: collecting run {run_id}.")
    outcome = collect(job.scenarios(), job.settings, job.limits, path, run_id=run_id)
    result.calls, result.cost, result.filtered = outcome.asked_now, outcome.cost, outcome.filtered
    for sentence in outcome.sentences():
        notify(sentence)
    if outcome.is_interrupted:
        raise KeyboardInterrupt
    if outcome.is_finished:
        archive.finish(run_id, _today())
    else:
        result.give_up(Status.UNFINISHED if outcome.answered else Status.FAILED, in_keys(outcome.problem or ""))


def _publish(models: Sequence[tuple[Job, Result]], warehouse: Path) -> None:
    from prism_bench.build import build

    for job, result in models:
        with _recording_failure(result):
            _load_runs(job, result, warehouse)
            _set_baseline(job, warehouse)
    build(warehouse)
    if sum(_accept_held_runs(job, warehouse) for job, _ in models):
        build(warehouse)
    for job, result in models:
        if result.status == Status.MEASURED:
            with _recording_failure(result):
                _read_verdict(job, result, warehouse)


def _load_runs(job: Job, result: Result, warehouse: Path) -> None:
    """Offer the loader every finished run, but for dropped ones: loading those again would undo `prism drop`."""
    from prism_ingest.load import load

    sql = "select run_id from decisions.drops where model = ?"
    dropped = {row["run_id"] for row in query(warehouse, sql, [result.model])} if warehouse.exists() else set()
    if result.calls:
        dropped.discard(result.run_id)  # collected afresh under the same name
    paths = [path for run_id, path in Archive(job.folder).finished().items() if run_id not in dropped]
    if paths and (rejected := load(paths, warehouse).rejected):
        raise PrismError(f"{rejected:,} records in {job.folder} were rejected. See `prism show rejected_records`.")


def _set_baseline(job: Job, warehouse: Path) -> None:
    if (baseline := job.baseline_run_id()) is None:
        return
    sql = """select arg_max(run_id, decided_at) as run_id
        from decisions.baselines join raw.file_runs using (model, run_id)
        where model = ? and condition = ?"""
    if query(warehouse, sql, [job.settings.label, job.condition])[0]["run_id"] != baseline:
        set_baseline(warehouse, job.settings.label, baseline)


def _accept_held_runs(job: Job, warehouse: Path) -> int:
    if job.accept is None:
        return 0
    rows = query(warehouse, "select run_id from marts.runs where model = ? and status = 'held'", [job.settings.label])
    held = [row["run_id"] for row in rows if row["run_id"] in Archive(job.folder).finished()]
    for run_id in held:
        accept(warehouse, job.settings.label, run_id, job.accept)
    return len(held)


def _read_verdict(job: Job, result: Result, warehouse: Path) -> None:
    """The drift report is about the latest published run, so give it only if that is this one."""
    sql = "select status, hold_reason, is_series_latest from marts.runs where model = ? and run_id = ?"
    run = next(iter(query(warehouse, sql, [result.model, result.run_id])), None)
    if run and run["status"] == "held":
        result.give_up(Status.HELD, run["hold_reason"])
    elif not run or not run["is_series_latest"]:
        result.give_up(Status.SUPERSEDED, "This run was dropped, or a later one is published. See `prism drift`.")
    else:
        drift = latest_drift(warehouse, result.model, job.condition)
        if job.baseline_run_id() not in (None, drift.baseline_run_id):
            raise PrismError(
                f"Its baseline, run {job.baseline}, is held or dropped, so there is no verdict. "
                "Name a published run, or see `prism show runs`."
            )
        result.drift = drift


@contextmanager
def _recording_failure(*results: Result) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # nobody is watching, so even a bug must not cost the other models their turn
        if not isinstance(error, PrismError | OSError):
            traceback.print_exc()
        for result in results:
            result.give_up(Status.BUSY if isinstance(error, BusyError) else Status.FAILED, str(error))


def _today() -> date:
    return datetime.now(UTC).date()
