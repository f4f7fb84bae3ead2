"""Brings the warehouse up to date with the models' folders, the judge's readings and the file's decisions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from prism_bench.building.build import build
from prism_bench.collector.advice import in_keys
from prism_bench.judging import default_path, judge_answers
from prism_bench.marts import query
from prism_bench.study.collecting import JUDGE, Round
from prism_bench.study.jobs import Job, Judge, Study
from prism_bench.study.results import Models, Result, recording_failure
from prism_core.errors import PrismError
from prism_core.storage.kept_open import kept_open
from prism_ingest.decisions import drop, set_baseline
from prism_ingest.options import Run


def update_marts(models: Models, warehouse: Path, this_round: Round, *, with_unfinished: bool = False) -> None:
    """Load and build. If the judge then has answers to read, load its readings and build once more."""
    study = this_round.study
    runs: set[Run] = set()
    with kept_open(warehouse):
        files = [_files_of(job, result, warehouse, with_unfinished) for job, result in models]
        _load_runs(models, files, warehouse, _readings(study))
        for (job, result), own in zip(models, files, strict=True):
            runs |= {(result.model, run_id) for run_id in own}
            with recording_failure(result):
                _drop_replaced(job, warehouse)
                _set_baseline(job, warehouse)
        accept = {
            (result.model, run_id): job.accept
            for job, result in models
            for run_id in job.archive().finished()
            if job.accept
        }
        build(warehouse, accept=accept)
    if study.judge and _has_judged(study.judge, runs, warehouse, this_round):
        with kept_open(warehouse):
            _load(_readings(study), warehouse)
            build(warehouse, accept=accept)


def _files_of(job: Job, result: Result, warehouse: Path, with_unfinished: bool) -> dict[str, Path]:
    """Return every run's file, but for dropped runs: loading those again would undo `prism drop`.

    A run that was collected afresh under a dropped one's name is loaded.
    """
    files = job.finished_runs()
    if with_unfinished and result.run_id and (path := job.archive().unfinished_path(result.run_id)).exists():
        files[result.run_id] = path
    live = _run_ids("raw.live_file_runs", result.model, warehouse)
    dropped = _run_ids("decisions.drops", result.model, warehouse) - live - set(result.collected)
    return {run_id: path for run_id, path in files.items() if run_id not in dropped}


def _readings(study: Study) -> list[Path]:
    """The file's own judge is the only one whose readings count, as they would be in a new warehouse."""
    judged = [default_path(study.judge.settings, study.responses)] if study.judge else []
    return [*(path for path in judged if path.exists()), *study.labels]


def _load_runs(models: Models, files: Sequence[Mapping[str, Path]], warehouse: Path, readings: Sequence[Path]) -> None:
    """One load is quicker than many. If it goes wrong, a load for each model finds whose files are at fault."""
    with suppress(PrismError):
        _load([*(path for own in files for path in own.values()), *readings], warehouse)
        return
    for (_, result), own in zip(models, files, strict=True):
        with recording_failure(result):
            _load(list(own.values()), warehouse)
    _load(readings, warehouse)


def _load(paths: Sequence[Path], warehouse: Path) -> None:
    from prism_bench.building.loading import load  # slow to import

    for file in load(paths, warehouse).files if paths else ():
        if file.rejected:
            raise PrismError(
                f"{file.rejected:,} records in {file.source} were rejected. See `prism show rejected_records`."
            )


def _drop_replaced(job: Job, warehouse: Path) -> None:
    model = job.settings.label
    if replaced := job.archive().replaced().keys() - job.archive().finished().keys():
        for run_id in sorted(replaced & _run_ids("raw.live_file_runs", model, warehouse)):
            drop(warehouse, model, run_id)


def _run_ids(table: str, model: str, warehouse: Path) -> set[str]:
    sql = f"select run_id from {table} where model = ?"
    return {row["run_id"] for row in query(warehouse, sql, [model])} if warehouse.exists() else set()


def _set_baseline(job: Job, warehouse: Path) -> None:
    if (baseline := job.baseline_run_id()) is None:
        return
    sql = """select arg_max(run_id, decided_at) as run_id
        from decisions.baselines join raw.file_runs using (model, run_id)
        where model = ? and condition = ?"""
    if query(warehouse, sql, [job.settings.label, job.condition])[0]["run_id"] != baseline:
        set_baseline(warehouse, job.settings.label, baseline)


def _has_judged(judge: Judge, runs: set[Run], warehouse: Path, this_round: Round) -> bool:
    """Have the judge read what nobody has, and return whether it made a call. Its failure leaves answers unread."""
    limits, out = (
        this_round.within_budgets(JUDGE, judge.limits),
        default_path(judge.settings, this_round.study.responses),
    )
    try:
        outcome = judge_answers(warehouse, judge.settings, limits, out, runs=runs).outcome
    except PrismError as error:
        this_round.judge_problem = f"The judge could not be asked. {in_keys(str(error))}"
        return False
    if outcome is None:
        return False
    this_round.notify(f"The judge, {judge.settings.label}:")
    this_round.account_for(JUDGE, outcome)
    problem = f"The judge has not read every answer. {in_keys(outcome.problem or '')}"
    this_round.judge_problem = None if outcome.is_finished else problem
    return outcome.asked_now > 0
