"""Helpers for the tests of `prism publish`. Run as a script, it is a publication that is killed at a given step."""

import os
import pkgutil
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest import mock

import duckdb

from prism_bench.export.descriptions import mart_descriptions

# Two marts that change together. A reader who gets two different answers has seen a mix.
EDITION = "select (select max(contexts) = 1000 from marts.runs), (select max(responses) = 1000 from marts.validity)"

OLD, NEW = (False, False), (True, True)

FEW_MARTS = ("build_status", "failed_calls", "rankings", "responses", "runs", "validity")


@contextmanager
def only_marts(*names):
    """Publish and export only these marts. All of them take seconds, and most tests are about something else."""
    few = {name: mart_descriptions()[name] for name in sorted(names)}
    with (
        mock.patch("prism_bench.publish.publication.mart_descriptions", lambda: few),
        mock.patch("prism_bench.export.dataset.mart_descriptions", lambda: few),
    ):
        yield


def second_edition(warehouse, folder):
    """Return a copy of the warehouse for which EDITION gives NEW, not OLD."""
    copy = shutil.copy(warehouse, folder / "second.duckdb")
    with duckdb.connect(copy) as connection:
        connection.execute("update marts.runs set contexts = 1000; update marts.validity set responses = 1000")
    return copy


def comparable(rows):
    """Return rows in a form that leaves out the folders of files, and the last digits of a view's sums."""
    return sorted(
        repr({name: round(cell, 9) + 0 if isinstance(cell, float) else cell for name, cell in row.items()})
        for row in (each | {"source_file": None} for each in rows)
    )


def killed_publication(function, call, *arguments):
    """Run `prism publish` in a process that is killed just before the given call of a function."""
    command = [sys.executable, Path(__file__), function, str(call), "publish", *map(str, arguments)]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL


if __name__ == "__main__":
    from prism_bench.cli import main

    name, fatal_call = sys.argv.pop(1), int(sys.argv.pop(1))
    original, calls = pkgutil.resolve_name(name), count(1)

    def dying(*arguments, **named):
        if next(calls) == fatal_call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments, **named)

    with only_marts(*FEW_MARTS), mock.patch(name, dying):
        main()
