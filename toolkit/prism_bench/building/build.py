"""Brings a warehouse's marts up to date, through dbt."""

import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from prism_bench.building.changes import changed_sources, is_up_to_date, record_build
from prism_bench.building.runner import environment, first_failure, run_dbt_quietly
from prism_bench.building.starter import copy_starter, is_unbuilt, save_starter
from prism_core.errors import PrismError
from prism_core.storage.kept_open import kept_open
from prism_core.storage.parts import require_parts
from prism_core.storage.warehouse import connect, work_dir
from prism_ingest import decisions
from prism_ingest.options import Run

_BUILD = ["build", "--exclude-resource-type", "unit_test", "--exclude", "tag:exhaustive"]
# A view shows new rows by itself. Without indirect selection, leaving out a view does not leave out its tests.
_BUT_FOR_VIEWS = ["--exclude", "config.materialized:view", "--indirect-selection", "empty"]
# These are read only after the gate. Nearly every table depends on each of the other sources.
_LATE_SOURCES = {"decisions.acceptances", "decisions.baselines", "decisions.policies"}
_HELD = "select model, run_id from marts.runs where status = 'held' order by all"


def build(warehouse: Path, *, full_refresh: bool = False, accept: Mapping[Run, str] | None = None) -> None:
    """Bring the marts up to date, gate and data tests included. If they already are, dbt is not started.

    `accept` gives runs, each with a reason to publish it if the gate holds it. A run that passes is not accepted,
    so that a stricter gate can still hold it later.
    """
    with kept_open(warehouse):
        _build(warehouse, full_refresh=full_refresh)
        if not accept:
            return
        with connect(warehouse) as connection:
            held = [run for run in connection.execute(_HELD).fetchall() if run in accept]
        for model, run_id in held:
            decisions.accept(warehouse, model, run_id, accept[model, run_id])
        if held:
            _build(warehouse)


def _build(warehouse: Path, *, full_refresh: bool = False) -> None:
    with connect(warehouse) as connection:  # a locked or foreign file gets our message, not dbt's
        if not full_refresh and is_up_to_date(connection):
            return
        require_parts(connection, warehouse)
        is_first = is_unbuilt(connection)
        if full_refresh:
            changed = None
        elif is_first and copy_starter(connection):
            changed = ["raw.files"]
        else:
            changed = changed_sources(connection)
    nodes = _run(warehouse, changed, ["--full-refresh"] if full_refresh else [])
    with connect(warehouse) as connection:
        record_build(connection)
        if is_first and changed is None:
            save_starter(connection, nodes)


def _run(warehouse: Path, changed: Collection[str] | None, flags: list[str]) -> list[Any]:
    """Run what depends on the changed tables, or everything if they are not known. Return the nodes that ran."""
    selection = ["--select", *_selectors(changed), *_BUT_FOR_VIEWS] if changed else []
    try:
        with environment({"PRISM_REST_IS_BUILT": "true" if changed else None}):  # for macros/build_status.sql
            outcome = run_dbt_quietly(warehouse, [*_BUILD, *selection, *flags])
    except KeyboardInterrupt:
        print("The build was interrupted. Your data is safe, and `prism build` finishes it.", file=sys.stderr)
        raise
    if not outcome.success:
        raise PrismError(
            f"The build failed: {first_failure(outcome)}\nYour loaded data is safe, but the marts are incomplete. "
            f"Mend the cause, then run `prism build`. The full log is {work_dir(warehouse) / 'logs' / 'dbt.log'}."
        )
    return [result.node for result in getattr(outcome.result, "results", [])]


def _selectors(changed: Collection[str]) -> list[str]:
    """Name the changed tables as dbt's sources, each with all that depends on it."""
    return [f"source:{table}+" for table in changed] if _LATE_SOURCES.issuperset(changed) else ["source:*+"]
