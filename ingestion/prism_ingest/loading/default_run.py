"""Stops a new measurement that names no run from overwriting the one already in run `default`."""

from pathlib import Path

import duckdb
import pyarrow as pa

from prism_ingest.errors import InputError
from prism_ingest.loading.ledger import Ledger
from prism_ingest.spellings import seed_spellings, spelling_key


def refuse_changed_answers(connection: duckdb.DuckDBPyConnection, ledger: Ledger) -> None:
    """Raise InputError if the uncommitted records would change answers in a run that nobody named."""
    files = {file.file_id: file for file in ledger.files}
    unnamed = {run for file in ledger.new_files for run in file.unnamed_runs}
    live = [
        {"file_id": file.file_id, "run_key": ledger.run_key(run), "is_checked": run in file.unnamed_runs}
        for file in files.values()
        for run in unnamed.intersection(file.live_runs)
        if not file.is_withdrawn
    ]
    if len(live) == len(unnamed):  # each of those runs is in one file
        return
    connection.create_function("spelling_key", spelling_key)
    connection.register("live_files", pa.Table.from_pylist(live))
    connection.register("seed_spellings", pa.Table.from_pylist([each._asdict() for each in seed_spellings()]))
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
