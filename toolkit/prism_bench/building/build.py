"""Brings a warehouse's marts up to date, through dbt."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from prism_bench.building.runner import run_dbt, run_dbt_quietly
from prism_bench.building.seal import is_sealed, write_seal
from prism_core.errors import PrismError
from prism_core.storage.locks import writer_lock
from prism_core.storage.parts import require_parts
from prism_core.storage.warehouse import connect, work_dir
from prism_ingest.options import Run

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult

__all__ = ["build", "build_accepting", "run_dbt"]

_BUILD = ["build", "--exclude-resource-type", "unit_test", "--exclude", "tag:exhaustive"]
_ACCEPT = "insert into decisions.acceptances select ?, ?, max(file_id), ?, ? from raw.files"
_TAKE_BACK = """
delete from decisions.acceptances
where decided_at = ? and (model, run_id) not in (select (model, run_id) from marts.runs where accept_reason is not null)
"""


def build(warehouse: Path, *, full_refresh: bool = False) -> None:
    """Bring the marts up to date, gate and data tests included. If they already are, dbt is not started."""
    with writer_lock(warehouse):
        with connect(warehouse) as connection:  # a locked or foreign file gets our message, not dbt's
            if not full_refresh and is_sealed(connection):
                return
            require_parts(connection, warehouse)
        try:
            outcome = run_dbt_quietly(warehouse, [*_BUILD, *(["--full-refresh"] if full_refresh else [])])
        except KeyboardInterrupt:
            print("The build was interrupted. Your data is safe, and `prism build` finishes it.", file=sys.stderr)
            raise
        if not outcome.success:
            raise PrismError(
                f"The build failed: {first_failure(outcome)}\nYour loaded data is safe, but the marts are incomplete. "
                f"Mend the cause, then run `prism build`. The full log is {work_dir(warehouse) / 'logs' / 'dbt.log'}."
            )
        with connect(warehouse) as connection:
            write_seal(connection)


def build_accepting(warehouse: Path, runs: Collection[Run], reason: str) -> None:
    """Build once, and publish those of these runs that the gate would hold.

    Only a build tells which those are. So all are accepted first, and acceptances that made no difference are taken
    back, lest they shield a run from a stricter gate later.
    """
    with writer_lock(warehouse):
        with connect(warehouse) as connection:
            [(now,)] = connection.execute("select now()::timestamp").fetchall()
            if is_sealed(connection):
                held = connection.execute("select model, run_id from marts.runs where status = 'held'").fetchall()
                runs = set(runs).intersection(held)
            for model, run_id in sorted(runs):
                connection.execute(_ACCEPT, [model, run_id, reason.strip(), now])
        build(warehouse)
        with connect(warehouse) as connection:
            connection.begin()
            [(needless,)] = connection.execute(_TAKE_BACK, [now]).fetchall()
            connection.execute("update meta.last_build set inputs = inputs - ?", [needless])
            connection.commit()


def first_failure(outcome: "dbtRunnerResult") -> str:
    for result in getattr(outcome.result, "results", []):
        if result.status in ("error", "fail"):
            return f"{result.node.name}: {result.message}"
    return str(outcome.exception)
