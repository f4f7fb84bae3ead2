"""Measures whole processes side by side, and prints each against its target. The data is simulated."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import Speed, Target

PARTS = ("small", "large", "collector")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", choices=PARTS, action="append", help="small: 1 and 10 studies; large: 100; collector: request rate"
    )
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3, help="times are medians of this many")
    parser.add_argument("--folder", type=Path, help="where to put about 5 GB of scratch files")
    options = parser.parse_args()
    parts = options.only or PARTS

    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        speed = Speed(Path(folder), options.rounds)
        targets = [*(speed.small() if "small" in parts else ()), *(speed.large() if "large" in parts else ())]
    if targets:
        print(f"\n{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; simulated data\n")
        _print_tables(speed, targets)
    if "collector" in parts:
        print(flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.collector"], check=True)


def _print_tables(speed: Speed, targets: list[Target]) -> None:
    print("| work | CPU s | wall s | peak GB | warehouse MB |\n|---|--:|--:|--:|--:|")
    for name, usage in speed.usages.items():
        disk = f"{speed.disk_mb[name]:,.0f}" if name in speed.disk_mb else ""
        print(f"| {name} | {usage.cpu_seconds:.1f} | {usage.wall_seconds:.1f} | {usage.peak_gb:.2f} | {disk} |")
    print("\n| comparison | measured | target | met |\n|---|--:|---|---|")
    for target in targets:
        limit = f"{'at most' if target.is_ceiling else 'at least'} {target.limit:g}{target.unit}"
        print(f"| {target.claim} | {target.measured:.2f}{target.unit} | {limit} | {'yes' if target.is_met else 'NO'} |")


if __name__ == "__main__":
    main()
