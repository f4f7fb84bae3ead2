"""Measures whole processes side by side, and prints each against its target as Markdown. The data is simulated."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from math import isnan
from pathlib import Path

from benchmarks import shapes, studies
from benchmarks.bench import Bench, Target
from benchmarks.inputs import Inputs
from benchmarks.processes import PRISM
from benchmarks.release import RELEASE, install_release

ALONE = {"small": studies.small, "large": studies.large}
BESIDE_RELEASE = {
    part.__name__: part for part in (shapes.prose, shapes.long, shapes.files, shapes.models, shapes.thousand)
}
PARTS = {
    "start": shapes.start.__doc__,
    **{name: part.__doc__ for name, part in (BESIDE_RELEASE | ALONE).items()},
    "collector": "the rate of requests",
}

Comparison = tuple[Target, Target | None]


def main() -> None:
    options = _options()
    parts = options.only or list(PARTS)
    if speed_parts := [part for part in parts if part != "collector"]:
        with tempfile.TemporaryDirectory(dir=options.folder) as name:
            today, release = _benches(Path(name).absolute(), options, needs_release=not set(speed_parts) <= set(ALONE))
            comparisons = [each for part in speed_parts for each in _compare(part, today, release)]
        print(f"\n{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; simulated data\n")
        _print_usages(today)
        _print_comparisons(comparisons)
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
    parser.add_argument("--patience", type=float, default=400, help=f"seconds after which {RELEASE} is stopped")
    return parser.parse_args()


def _benches(folder: Path, options: argparse.Namespace, *, needs_release: bool) -> tuple[Bench, Bench]:
    python = options.release or (install_release(folder / RELEASE) if needs_release else None)
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    inputs = Inputs(folder / "inputs")
    today = Bench(PRISM, inputs, folder / "today", options.rounds)
    today.prepare("run", inputs.models(1, "jsonl"), keep="warm-up")  # fills the cache, as anyone's first run does
    return today, Bench((python, "-m", "prism_bench"), inputs, folder / "release", 1, options.patience)


def _compare(part: str, today: Bench, release: Bench) -> Iterator[Comparison]:
    if part in BESIDE_RELEASE:
        comparisons: list[Comparison] = list(zip(*map(BESIDE_RELEASE[part], (today, release)), strict=True))
    else:
        comparisons = [(each, None) for each in (ALONE[part](today) if part in ALONE else shapes.start(today, release))]
    for comparison in comparisons:
        print(_row(*comparison), file=sys.stderr)  # so that a run that is stopped has told what it knows
        yield comparison


def _print_usages(bench: Bench) -> None:
    print("| work | CPU s | wall s | peak GB | warehouse MB |\n|---|--:|--:|--:|--:|")
    for name, usage in bench.usages.items():
        disk = f"{bench.disk_mb[name]:,.0f}" if name in bench.disk_mb else ""
        print(f"| {name} | {usage.cpu_seconds:.1f} | {usage.wall_seconds:.1f} | {usage.peak_gb:.2f} | {disk} |")


def _print_comparisons(comparisons: list[Comparison]) -> None:
    print(f"\n| comparison | {RELEASE} | today | target | met |\n|---|--:|--:|---|---|")
    for comparison in comparisons:
        print(_row(*comparison))


def _row(now: Target, then: Target | None) -> str:
    goal = met = ""
    if now.limit is not None:
        goal = f"{'at most' if now.is_ceiling else 'at least'} {now.limit:g}{now.unit}"
        met = "yes" if now.is_met else "NO"
    return f"| {now.claim} | {_figure(then) if then else ''} | {_figure(now)} | {goal} | {met} |"


def _figure(target: Target) -> str:
    return "unfinished" if isnan(target.measured) else f"{target.measured:.2f}{target.unit}"


if __name__ == "__main__":
    main()
