"""Measures whole processes, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from statistics import median

PRISM = (sys.executable, "-m", "prism_bench")


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    wall_seconds: float
    peak_gb: float


def measure(*command: object, exit_codes: Collection[int] = (0,)) -> Usage:
    """Run a command to its end. This process stays small, since a child's peak memory starts from its parent's."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PRISM_", "OPENAI_"))}
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exit_codes:
            output.seek(0)
            raise SystemExit(f"{process.args!r} exited {process.returncode}:\n{output.read().decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, wall, peak_bytes / 1e9)


def side_by_side(works: dict[str, Callable[[], Usage]], rounds: int) -> dict[str, Usage]:
    """Take turns, so that a slow minute of the machine hits all alike. Gives median times and the highest peak."""
    usages: dict[str, list[Usage]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            print(f"Measuring {name}", file=sys.stderr)
            usages[name].append(work())
    return {
        name: Usage(
            median(usage.cpu_seconds for usage in each),
            median(usage.wall_seconds for usage in each),
            max(usage.peak_gb for usage in each),
        )
        for name, each in usages.items()
    }
