"""Measures whole processes side by side, and prints each against its target as Markdown. The data is simulated."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import prose, shapes, studies, worked_study
from benchmarks.bench import Bench, Target
from benchmarks.inputs import Inputs
from benchmarks.processes import PRISM
from benchmarks.release import RELEASE, install_release

_SPEED_PARTS = {
    part.__name__: part
    for part in (
        *(worked_study.study, studies.ten, studies.small, studies.large),
        *(shapes.prose, shapes.long, shapes.files, shapes.models, shapes.thousand),
    )
}
PARTS = {
    "start": shapes.start.__doc__,
    **{name: part.__doc__ for name, part in _SPEED_PARTS.items()},
    "collector": "the rate of requests",
}


def main() -> None:
    options = _options()
    parts = options.only or list(PARTS)
    if speed_parts := [part for part in parts if part != "collector"]:
        with tempfile.TemporaryDirectory(dir=options.folder) as name:
            folder = Path(name).absolute()
            os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
            bench = Bench(PRISM, Inputs(folder / "inputs"), folder / "today", options.rounds)
            if speed_parts[0] != "start":  # which begins by filling the cache, as anyone's first run does
                bench.prepare("run", bench.inputs.models(1, "jsonl"), keep="warm-up")
            targets = [target for part in speed_parts for target in _measure(part, bench, options.release)]
        print(
            f"\n{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; simulated data, "
            f"with {'real' if prose.is_real() else 'made-up'} sentences as prose\n"
        )
        _print_usages(bench)
        print("\n| comparison | measured | target | met |\n|---|--:|---|---|", *map(_row, targets), sep="\n")
    if "collector" in parts:
        print(flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.collector"], check=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    described = "; ".join(f"{name}: {text}" for name, text in PARTS.items())
    parser.add_argument("--only", choices=PARTS, action="append", help=f"repeatable. {described}")
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3, help="times are medians of this many")
    parser.add_argument("--folder", type=Path, help="where to put about 8 GB of scratch files")
    parser.add_argument("--release", type=Path, help=f"a Python that has {RELEASE}, to save installing it")
    return parser.parse_args()


def _measure(part: str, bench: Bench, release_python: Path | None) -> Iterator[Target]:
    if part == "start":
        python = release_python or install_release(bench.folder.with_name(RELEASE))
        release = Bench((python, "-m", "prism_bench"), bench.inputs, bench.folder.with_name("release"), bench.rounds)
        targets = shapes.start(bench, release)
    else:
        targets = _SPEED_PARTS[part](bench)
    for target in targets:
        print(_row(target), file=sys.stderr)  # so that a run that is stopped has told what it knows
        yield target


def _print_usages(bench: Bench) -> None:
    print("| work | CPU s | wall s | peak GB | warehouse MB |\n|---|--:|--:|--:|--:|")
    for name, usage in bench.usages.items():
        disk = f"{bench.disk_mb[name]:,.0f}" if name in bench.disk_mb else ""
        print(f"| {name} | {usage.cpu_seconds:.1f} | {usage.wall_seconds:.1f} | {usage.peak_gb:.2f} | {disk} |")


def _row(target: Target) -> str:
    goal = met = ""
    if target.limit is not None:
        goal = f"{'at most' if target.is_ceiling else 'at least'} {target.limit:g}{target.unit}"
        met = "yes" if target.is_met else "NO"
    return f"| {target.claim} | {target.measured:.2f}{target.unit} | {goal} | {met} |"


if __name__ == "__main__":
    main()
