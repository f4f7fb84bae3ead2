"""Stops a new measurement that names no run from overwriting the one already in its default run.

Only dbt knows which records are one response. So when such a run gets a second file, it is built on a scratch copy.
"""

import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from prism_bench.building.extract import write_extract
from prism_bench.building.runner import run_dbt_quietly
from prism_core.errors import InputError, PrismError
from prism_core.storage.warehouse import connect
from prism_ingest.loading.ledger import Ledger

_CHANGES_SHOWN = 5
_BUILD = ["build", "--select", "+int_records", "--resource-type", "model", "--resource-type", "seed"]

_CHANGES = """
with answers as (
    select
        run_key,
        response_key,
        file_id,
        source_line,
        -- Until its codes are explained an answer is not read, so there its text must do.
        if(invalid_reason = 'unknown_code', lower(trim(coalesce(response_code, raw_response))), chosen) as answer
    from intermediate.int_repeats
    inner join intermediate.int_records using (run_key, file_id, record_number)
    inner join raw.all_records using (run_key, file_id, record_number)
    qualify record_number = max(record_number) over (partition by response_key, file_id)
),

compared as (
    select *, lag(file_id) over same_response as earlier_file_id, lag(answer) over same_response as earlier_answer
    from answers
    window same_response as (partition by response_key order by file_id)
)

select file_id, run_key, count(*), min(source_line), arg_min(earlier_file_id, source_line)
from compared
where earlier_file_id is not null and answer is distinct from earlier_answer
group by file_id, run_key
order by file_id, run_key
"""


class Change(NamedTuple):
    """The answers of one run that a file gives otherwise than an earlier file."""

    file_id: int
    run_key: int
    answers: int
    first_line: int
    earlier_file_id: int


def refuse_changed_answers(
    ledger: Ledger, scratch: Path, compare: Callable[[Path], list[Change]] | None = None
) -> None:
    """Raise InputError if the uncommitted records would change answers in a run that nobody named."""
    files_in = Counter(run for file in ledger.files if not file.is_withdrawn for run in file.live_runs)
    at_risk = {
        (file.file_id, ledger.run_key(run))
        for file in ledger.new_files
        for run in file.unnamed_runs
        if files_in[run] > 1
    }
    if not at_risk:
        return
    copy = scratch / "unnamed.duckdb"
    write_extract(ledger.connection, {run_key for _, run_key in at_risk}, copy)
    with connect(copy) as connection:
        ledger.enter(connection, "")
    if changes := [each for each in (compare or changed_answers)(copy) if (each.file_id, each.run_key) in at_risk]:
        raise InputError(_refusal(ledger, changes))


def changed_answers(warehouse: Path) -> list[Change]:
    """Build a scratch warehouse as far as its responses, and compare each file with those before it."""
    if not run_dbt_quietly(warehouse, _BUILD).success:
        raise PrismError(
            "dbt failed to compare a file that names no run with the earlier ones. Nothing was stored. "
            "Give --run NAME, which needs no such check, or see what `prism build` says."
        )
    with connect(warehouse, read_only=True) as connection:
        return [Change(*row) for row in connection.execute(_CHANGES).fetchall()]


def _refusal(ledger: Ledger, changes: list[Change]) -> str:
    sources = {file.file_id: file.source for file in ledger.files}
    lines = []
    for change in changes[:_CHANGES_SHOWN]:
        model, run_id = ledger.run(change.run_key)
        lines.append(
            f"{sources[change.file_id]} names no run, and would change {change.answers:,} of the answers that "
            f"{sources[change.earlier_file_id]} gives for model {model!r} in run {run_id!r}, "
            f"starting on line {change.first_line}."
        )
    first = changes[0]
    is_edit = sources[first.file_id] == sources[first.earlier_file_id]
    correction = "--replace" if is_edit else f"--run {shlex.quote(ledger.run(first.run_key)[1])}"
    return (
        "\n".join(lines) + " If it is a new measurement, load it by itself with --run NAME; "
        f"a retest, with --repeat 2; a correction, with {correction}. Nothing was stored."
    )
