"""Helpers that several test modules share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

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
