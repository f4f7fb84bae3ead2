"""Measures whole processes, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from statistics import median
from threading import Timer

PRISM = (sys.executable, "-m", "prism_bench")


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    wall_seconds: float
    peak_gb: float


UNFINISHED = Usage(nan, nan, nan)


def measure(*command: object, patience: float | None = None) -> Usage:
    """Run a command to its end. This process stays small, since a child's peak memory starts from its parent's.

    With `patience`, a command may fail, or be stopped after that many seconds, and is then UNFINISHED.
    """
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PRISM_")}
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=environment)
        alarm = Timer(patience or 0, process.kill)
        if patience:
            alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        alarm.cancel()
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and patience:
            return UNFINISHED
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{process.args!r} exited {process.returncode}:\n{output.read().decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, wall, peak_bytes / 1e9)


def side_by_side(works: dict[str, Callable[[], Usage]], rounds: int) -> dict[str, Usage]:
    """Take turns, so that a slow spell of the machine hits all alike. Gives median times and the highest peak."""
    usages: dict[str, list[Usage]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            print(f"Measuring {name}", file=sys.stderr)
            usages[name].append(work())
    return {
        name: UNFINISHED
        if UNFINISHED in each
        else Usage(
            median(usage.cpu_seconds for usage in each),
            median(usage.wall_seconds for usage in each),
            max(usage.peak_gb for usage in each),
        )
        for name, each in usages.items()
    }
