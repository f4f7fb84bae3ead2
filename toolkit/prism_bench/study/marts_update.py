"""Brings the warehouse up to date with the models' folders and the config's decisions."""

from collections.abc import Sequence
from pathlib import Path

from prism_bench.marts import query
from prism_bench.study.archive import Archive
from prism_bench.study.config import Job
from prism_bench.study.results import Result, recording_failure
from prism_core.errors import PrismError
from prism_ingest.decisions import accept, set_baseline


def update_marts(models: Sequence[tuple[Job, Result]], warehouse: Path) -> None:
    from prism_bench.building.build import build

    for job, result in models:
        with recording_failure(result):
            _load_runs(job, result, warehouse)
            _set_baseline(job, warehouse)
    build(warehouse)
    if sum(_accept_held_runs(job, warehouse) for job, _ in models):
        build(warehouse)


def _load_runs(job: Job, result: Result, warehouse: Path) -> None:
    """Offer the loader every finished run, but for dropped ones: loading those again would undo `prism drop`."""
    from prism_ingest.load import load

    sql = "select run_id from decisions.drops where model = ?"
    dropped = {row["run_id"] for row in query(warehouse, sql, [result.model])} if warehouse.exists() else set()
    dropped -= set(result.collected)  # collected afresh under the same name
    paths = [path for run_id, path in job.finished_runs().items() if run_id not in dropped]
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
