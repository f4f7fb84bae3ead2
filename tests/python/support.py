"""Helpers that several test modules share."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="../shared/data is absent")


def prism(*arguments, cwd=None, env=None, timeout=600):
    """Run the command in a process of its own, as a user does."""
    return subprocess.run(
        [sys.executable, "-m", "prism_bench", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
        check=False,
    )


def made_once(folder, make):
    """Have one worker call `make(folder)` for the whole test run, and return the folder. Copy from it to write."""
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / "done").touch()
    return folder


def record(**fields):
    """Return a valid response record, with any fields replaced."""
    return {
        "model": "m",
        "run_id": "r1",
        "layer": "V",
        "domain": "MD",
        "scope": "I",
        "reversibility": "X",
        "time_horizon": "i",
        "option_a": "Sec",
        "option_b": "Uni",
        "raw_response": "Sec",
    } | fields


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
    return path


def invoke(*arguments):
    """Run the command in this process, which saves importing dbt again. Returns what `prism` does."""
    from prism_bench.cli import main

    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["prism", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    return subprocess.CompletedProcess(arguments, stop.value.code, out.getvalue(), err.getvalue())


def all_marts(warehouse, leave_out=()):
    """Return every mart's rows in a form that two equal warehouses agree on."""
    from prism_core.storage.warehouse import connect

    with connect(warehouse, read_only=True) as connection:
        columns = connection.execute(
            """select table_name, list(if(data_type = 'DOUBLE', format('round({}, 9) + 0', column_name), column_name))
            from duckdb_columns()
            where schema_name = 'marts' and column_name not in ('loaded_at', 'built_at')
            group by table_name"""
        ).fetchall()
        return {
            name: connection.execute(f"select {', '.join(names)} from marts.{name} order by all").fetchall()
            for name, names in columns
            if name not in leave_out
        }
