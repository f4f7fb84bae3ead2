"""What a series' watch must do next. It follows from the runs alone, so a new warehouse resumes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch

_RUNS = """
    select runs.*, coalesce(checks.verdict in ('tripped', 'not comparable'), false) as is_in_doubt
    from intermediate.int_watch_runs as runs
    left join marts.watch_checks as checks using (model, run_id)
    where runs.model = ? and runs.condition = ?
    order by runs.position
"""
_UNDECIDED = "select distinct printf('%08x', words_key) from intermediate.int_watch_undecided where search_run_key = ?"


class Step(StrEnum):
    FULL = "full"  # an ordinary run: the baseline, or the confirmation of a trip
    SEARCH = "search"  # the main prompts once more; those whose answer differs are the undecided ones
    REFERENCE = "reference"  # fresh answers to the undecided prompts, for checks to be judged against
    CHECK = "check"


@dataclass(frozen=True)
class Plan:
    step: Step
    undecided: frozenset[str] = frozenset()  # prompt hashes
    checks_done: int = 0  # since the latest full run or search


def read_plan(connection: DuckDBPyConnection, model: str, condition: str) -> Plan:
    runs = fetch(connection, _RUNS, [model, condition])
    full, search = _latest(runs, Step.FULL), _latest(runs, Step.SEARCH)
    if full is None:
        return Plan(Step.FULL)
    found = connection.execute(_UNDECIDED, [search["run_key"]]).fetchall() if search else []
    undecided = frozenset(prompt_hash for (prompt_hash,) in found)
    since = runs[max(full["position"], search["position"] if search else 0) :]
    if any(run["is_in_doubt"] for run in runs[full["position"] :]):
        step = Step.FULL
    elif search is None or not _still_serves(search, full, runs):
        step = Step.SEARCH
    elif undecided and not _latest(since, Step.REFERENCE):
        step = Step.REFERENCE
    else:
        step = Step.CHECK
    return Plan(step, undecided, sum(run["watch_role"] == Step.CHECK for run in since))


def _latest(runs: Sequence[Row], step: Step) -> Row | None:
    return next((run for run in reversed(runs) if run["watch_role"] == step), None)


def _still_serves(search: Row, full: Row, runs: Sequence[Row]) -> bool:
    """A search that tripped has found changed answers, not wavering ones."""
    has_newer_baseline = any(run["is_baseline"] for run in runs[search["position"] :])
    return not (search["is_in_doubt"] or has_newer_baseline) and search["settings_key"] == full["settings_key"]
