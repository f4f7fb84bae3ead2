"""Stops a new measurement that names no run from overwriting the one already in run `default`."""

from pathlib import Path

import duckdb
import pyarrow as pa

from prism_ingest.errors import InputError
from prism_ingest.ledger import Ledger
from prism_ingest.project import read_seed

_MACROS = r"""
    create or replace temp macro spelling_key(text) as regexp_replace(lower(text), '\.0+\s*$|[^\p{L}\p{N}]', '', 'g');
    create or replace temp macro answer_key(text) as nullif(regexp_replace(lower(text), '[\s\p{Z}]', '', 'g'), '');
"""


def refuse_changed_answers(connection: duckdb.DuckDBPyConnection, ledger: Ledger) -> None:
    """Raise InputError if the uncommitted records would change answers in a run that nobody named."""
    files = {file.file_id: file for file in ledger.files}
    unnamed = {run for file in ledger.new_files for run in file.unnamed_runs}
    live = [
        {"file_id": file.file_id, "run_key": ledger.run_key(run), "is_checked": run in file.unnamed_runs}
        for file in files.values()
        for run in unnamed.intersection(file.runs) - file.dropped_runs
    ]
    if len(live) == len(unnamed):  # each of those runs is in one file
        return
    connection.execute(_MACROS)
    connection.register("live_files", pa.Table.from_pylist(live))
    connection.register("seed_spellings", pa.Table.from_pylist(_spellings()))
    query = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    found = connection.execute(query).fetchall()
    for file_id, run_key, count, line, earlier_file_id in found:
        model, run_id = ledger.run(run_key)
        raise InputError(
            f"{files[file_id].source} names no run, and would change {count:,} of the answers that "
            f"{files[earlier_file_id].source} gives for model {model!r} in run {run_id!r}, "
            f"starting on line {line}. If it is a new measurement, load it by itself with --run NAME; "
            f"a retest, with --repeat 2; a correction, with --run {run_id}. Nothing was stored."
        )


def _spellings() -> list[dict[str, str]]:
    return [
        {"dimension": row.get("dimension", "item"), "spelling": spelling, "code": row["code"]}
        for row in (*read_seed("levels"), *read_seed("items"))
        for spelling in (row["code"], row["name"], row["code"] + row["name"])
    ] + list(read_seed("aliases"))
