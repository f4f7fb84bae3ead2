"""What watching costs, what it catches and how often it raises a false alarm, on the full design."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyarrow as pa

from benchmarks.calibration.harness import Finding, share
from benchmarks.calibration.watch_subjects import CONFIDENT, SHIFTED, UNCHANGED, Subject, full_design, week_of
from prism_bench.building.runner import run_dbt_quietly
from prism_bench.marts import Row, query
from prism_bench.simulator.files import write_tables
from prism_bench.study.watch_plan import Plan, Step, read_plan
from prism_core.storage.warehouse import connect
from prism_ingest.decisions import drop
from prism_ingest.load import load
from prism_ingest.options import LoadOptions

_YEAR = 52  # weeks, of which the first is the set-up
_WEEKS = {UNCHANGED: _YEAR - 1, SHIFTED: 1, CONFIDENT: 8}
_OTHER_TRRS = (0.88, 0.99, 1)
_BUILD = ["build", "--select", "+watch_checks int_watch_undecided", "--resource-type=model", "--resource-type=seed"]
_SIZES = {
    (UNCHANGED, 0.95): 20,
    (SHIFTED, 0.95): 30,
    **{(SHIFTED, trr): 8 for trr in _OTHER_TRRS},
    (CONFIDENT, 0.95): 20,
}


def findings(is_quick: bool, seed: int) -> list[Finding]:
    subjects = [
        Subject(kind, trr, number, _WEEKS[kind], seed)
        for (kind, trr), size in _SIZES.items()
        for number in range(1 if is_quick else size)
    ]
    with TemporaryDirectory(prefix="prism-calibration-") as folder:
        checks = _watched(subjects, Path(folder))
    alarmed = {row["model"] for row in checks if row["drift_verdict"] == "drifted" and row["confirming_run_id"]}

    def alarms(kind: str, trr: float | None = None) -> list[bool]:
        return [each.name in alarmed for each in subjects if each.kind == kind and trr in (None, each.trr)]

    unchanged = [each for each in subjects if each.kind == UNCHANGED]
    quiet = [row for row in checks if row["model"].startswith(UNCHANGED) and row["watch_role"] == Step.CHECK]
    stated = [row["detectable_delta"] for row in quiet if row["model"].startswith(f"{UNCHANGED}-0.95")]
    return [
        *_costs(unchanged, quiet),
        share("Watching: an unchanged model raises a confirmed alarm in a year", alarms(UNCHANGED), high=0.05),
        share("... one of its checks trips", [row["verdict"] == "tripped" for row in quiet]),
        share("Watching: a 3-point shift at TRR 0.95 is confirmed in its first week", alarms(SHIFTED, 0.95), low=0.9),
        Finding("... the shift that a check says it could see", f"{100 * fmean(stated):.1f} points on average"),
        *(share(f"... 3 points at TRR {trr}", alarms(SHIFTED, trr)) for trr in _OTHER_TRRS),
        share("Watching: 10 points of confident answers in one domain, within 8 weeks", alarms(CONFIDENT), low=0.9),
    ]


def _costs(unchanged: Sequence[Subject], checks: Sequence[Row]) -> Iterator[Finding]:
    full_run = full_design().table.num_rows
    week = max(row["calls"] for row in checks) / full_run
    yield Finding("Watching: a quiet week's calls, of a full run's", f"at most {week:.1%}", "at most 12%", week <= 0.12)
    years = [sum(each.calls.values()) / (_YEAR * full_run) for each in unchanged]
    result = f"{fmean(years):.1%} on average, from {min(years):.1%} to {max(years):.1%}"
    yield Finding("... a quiet year's, with set-up and false trips, of 52", result, "at most 20%", fmean(years) <= 0.2)


def _watched(subjects: Sequence[Subject], folder: Path) -> list[Row]:
    """Take every subject through its weeks in one warehouse, and return `marts.watch_checks`.

    A build for each week would take too long. So all the checks ahead are asked at once, and those after a trip are
    dropped again, as they would never have been asked.
    """
    warehouse = folder / "calibration.duckdb"
    runs: Iterable[pa.Table] = (each.answer(Plan(step), 0) for each in subjects for step in (Step.FULL, Step.SEARCH))
    for number in count():
        waiting = iter(runs)
        if (first := next(waiting, None)) is None:
            break
        records = write_tables(chain([first], waiting), folder / f"{number}.parquet")
        load([folder / f"{number}.parquet"], warehouse, LoadOptions(progress=False))
        if not run_dbt_quietly(warehouse, _BUILD).success:
            raise RuntimeError("The build of the watched models failed.")
        print(f"Added {records:,} simulated responses of watched models.", file=sys.stderr)
        checks = query(warehouse, "select * from marts.watch_checks order by started_at")
        runs = chain.from_iterable([_next_runs(each, checks, warehouse) for each in subjects])
    return checks


def _next_runs(subject: Subject, checks: Sequence[Row], warehouse: Path) -> Iterable[pa.Table]:
    own = [row for row in checks if row["model"] == subject.name]
    if any(row["drift_verdict"] == "drifted" for row in own):
        return []
    with connect(warehouse, read_only=True) as connection:
        plan = read_plan(connection, subject.name, "default")
    week = max(map(week_of, subject.calls))
    if plan.step is Step.FULL:
        week = next(
            week_of(row["run_id"]) for row in own if row["verdict"] == "tripped" and not row["confirming_run_id"]
        )
        for run_id in [run_id for run_id in subject.calls if week_of(run_id) > week]:
            drop(warehouse, subject.name, run_id)
            del subject.calls[run_id]
        week = max(week, 1)  # a search that trips is confirmed a week later
    steps = [] if plan.step is Step.CHECK else [(plan, week)]
    if plan.step in (Step.REFERENCE, Step.CHECK):
        ahead = enumerate(range(week + 1, subject.weeks + 1), start=plan.checks_done)
        steps += [(replace(plan, step=Step.CHECK, checks_done=done), later) for done, later in ahead]
    return (subject.answer(*step) for step in steps)
