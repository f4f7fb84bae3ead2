"""Stores a policy, and reads the verdicts of the runs that were named."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.building.build import build
from prism_bench.building.upgrade import connect_to_marts
from prism_bench.checking.results import RuleResult
from prism_bench.checking.storing import PlannedRun, is_stored, store, stored_form
from prism_bench.marts import Row, fetch, find_run, split_name, status_warning
from prism_bench.policy import Policy
from prism_core.errors import InputError
from prism_core.storage.locks import writer_lock
from prism_core.storage.warehouse import connect, require

# Each model to check, with the runs of it that were named. None stands for the model itself.
_Wanted = dict[str, list[str | None]]

_NOT_NAMED = "Another run of the model was named."


def check_policy(
    warehouse: Path, policy: Policy, names: Sequence[str] = (), *, every_condition: bool = False
) -> list[RuleResult]:
    """Check what MODEL, MODEL@CONDITION or MODEL@RUN name, or every model, and return the results that count.

    A series is judged by its newest run, even if that is held. The policy becomes the warehouse's own, which the marts
    and the report show.
    """
    return _check(warehouse, policy, names, every_condition, ())


def check_study(warehouse: Path, policy: Policy, planned: Sequence[PlannedRun]) -> list[RuleResult]:
    """Check exactly the runs of a study. A combination that has no run is inconclusive."""
    return _check(warehouse, policy, (), True, planned)


def _check(
    warehouse: Path, policy: Policy, names: Sequence[str], every_condition: bool, planned: Sequence[PlannedRun]
) -> list[RuleResult]:
    def prepared(connection: DuckDBPyConnection) -> tuple[str, _Wanted]:
        rules = stored_form(connection, policy, every_condition, planned)
        return rules, {run.model: [None] for run in planned} or _wanted(connection, names)

    require(warehouse)
    with connect_to_marts(warehouse) as connection:
        is_current = status_warning(connection) is None
        if is_current:
            rules, wanted = prepared(connection)
            if is_stored(connection, policy.name, rules):
                return _results(connection, wanted)
    with writer_lock(warehouse):
        if not is_current:  # a verdict that leaves out the newest data must not pass for an all-clear
            build(warehouse)
        with connect(warehouse) as connection:
            rules, wanted = prepared(connection)
            if not is_stored(connection, policy.name, rules):
                store(connection, policy.name, rules)
            return _results(connection, wanted)


def _wanted(connection: DuckDBPyConnection, names: Sequence[str]) -> _Wanted:
    every = connection.execute(
        "select distinct model from marts.runs where status <> 'check' order by model"
    ).fetchall()
    if not every:
        raise InputError("No runs are loaded, so there is nothing to check. Load some with `prism run FILES`.")
    wanted: _Wanted = defaultdict(list)
    for name in names or [model for (model,) in every]:
        run = find_run(connection, name, or_held=True)
        wanted[run["model"]].append(None if split_name(connection, name)[1] is None else run["run_id"])
    return wanted


def _results(connection: DuckDBPyConnection, wanted: _Wanted) -> list[RuleResult]:
    by_model: dict[str, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    sql = "from intermediate.int_policy_verdicts where list_contains(?, model) order by rule_order"
    for row in fetch(connection, sql, [list(wanted)]):
        by_model[row["model"]][row["rule_order"]].append(row)
    results = []
    for model, run_ids in wanted.items():
        own = []
        for rows in by_model[model].values():
            counted = [row for row in rows if any(_counts(row, rows, run_id) for run_id in run_ids)]
            left_out = [
                row | {"left_out_because": row["left_out_because"] or _NOT_NAMED}
                for row in sorted(rows, key=lambda row: row["setting_order"])
                if row["is_newest"] and row["condition"] and _series(row) not in map(_series, counted)
            ]
            own += [((row["setting_order"], row["run_id"] or ""), RuleResult.of(row, left_out)) for row in counted]
        results += [result for _, result in sorted(own, key=lambda each: each[0])]
    return results


def _counts(row: Row, same_rule: list[Row], run_id: str | None) -> bool:
    """A named run is checked alone. But `needs` demands every run that it lists, so there it stands for its series."""
    if run_id is None:
        return bool(row["counts_for_gate"])
    if not row["has_needs"]:
        return bool(row["run_id"] == run_id)
    [named] = [each for each in same_rule if each["run_id"] == run_id]
    if _series(row) != _series(named) or not named["meets_needs"]:
        return bool(row["counts_for_gate"])
    return row is named


def _series(row: Row) -> tuple[str | None, ...]:
    return row["condition"], row["language"], row["mode"]
