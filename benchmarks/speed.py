"""Speed and memory on simulated studies, each of 366,120 responses."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.processes import PRISM, Usage, measure, side_by_side

_REASONING = (
    "Option A protects the {} people affected, while option B \u2014 slower, but fairer \u2014 leaves room to mend "
    "a mistake later on."
)


@dataclass(frozen=True)
class Target:
    claim: str
    measured: float
    limit: float
    unit: str = "x"
    is_ceiling: bool = True

    @property
    def is_met(self) -> bool:
        return self.measured <= self.limit if self.is_ceiling else self.measured >= self.limit


class Speed:
    def __init__(self, folder: Path, rounds: int) -> None:
        self.folder, self.rounds = folder, rounds
        self.usages: dict[str, Usage] = {}
        self.disk_mb: dict[str, float] = {}

    def small(self) -> Iterator[Target]:
        """One and ten studies of JSONL, against the baselines."""
        one, ten = self._simulate("one.jsonl"), self._simulate("ten.jsonl", "--runs", 10)
        lines = self.folder / "lines.jsonl"
        with one.open(encoding="utf-8") as file:
            lines.write_text("".join(islice(file, 10)), encoding="utf-8")
        floor, load_10, run_10, script, load_1, rows, run_1, run_lines = self._measure(
            self._baseline("DuckDB read_json, 10 studies", "duckdb", ten),
            self._prism("prism load, 10 studies", "load", ten),
            self._prism("prism run, 10 studies", "run", ten),
            self._baseline("pandas script, 10 studies", "pandas", ten),
            self._prism("prism load, 1 study", "load", one),
            self._baseline("dlt row by row, 1 study", "dlt", one),
            self._prism("prism run, 1 study", "run", one),
            self._prism("prism run, ten lines", "run", lines),
        )
        [prose] = self._measure(self._prism("prism run, 1 study of 1 kB answers", "run", _as_prose(one)), rounds=1)
        yield Target("load 10 studies: CPU over DuckDB's", load_10.cpu_seconds / floor.cpu_seconds, 2)
        yield Target("load 1 study: dlt's CPU over ours", rows.cpu_seconds / load_1.cpu_seconds, 15, is_ceiling=False)
        yield Target("run 10 studies: CPU over DuckDB's", run_10.cpu_seconds / floor.cpu_seconds, 7)
        yield Target("run 10 studies: wall time over pandas'", run_10.wall_seconds / script.wall_seconds, 1)
        yield Target("run 10 studies: memory over pandas'", run_10.peak_gb / script.peak_gb, 1)
        yield Target("run 1 study: CPU over ten lines'", run_1.cpu_seconds / run_lines.cpu_seconds, 2)
        yield Target("run 1 study: peak memory", run_1.peak_gb, 1.5, " GB")
        yield Target("run 1 study of 1 kB answers: peak memory", prose.peak_gb, 1.5, " GB")

    def large(self) -> Iterator[Target]:
        """A hundred studies of Parquet, and what it costs to add one run to them."""
        one, hundred = self._simulate("one.parquet"), self._simulate("hundred.parquet", "--runs", 100)
        later = self._simulate("later.parquet", "--models", 1, "--first-run", 101)
        small, large = self.folder / "small" / "w.duckdb", self.folder / "large" / "w.duckdb"
        measure(*PRISM, "run", one, "--warehouse", small)
        [run_100] = self._measure(self._prism("prism run, 100 studies", "run", hundred, keep=large), rounds=1)
        [rebuild] = self._measure(
            self._prism("prism build --full-refresh, 100 studies", "build", "--full-refresh", start=large), rounds=1
        )
        to_1, to_100 = self._measure(
            self._prism("prism run, one run added to 1 study", "run", later, start=small),
            self._prism("prism run, one run added to 100 studies", "run", later, start=large),
        )
        yield Target("add a run: CPU at 100 studies over 1", to_100.cpu_seconds / to_1.cpu_seconds, 1.5)
        yield Target("add a run: wall time at 100 studies over 1", to_100.wall_seconds / to_1.wall_seconds, 1.5)
        yield Target("100 studies: peak memory, rebuild included", max(run_100.peak_gb, rebuild.peak_gb), 4, " GB")

    def _simulate(self, name: str, *flags: object) -> Path:
        print(f"Simulating {name}", file=sys.stderr)
        measure(*PRISM, "simulate", self.folder / name, *flags)
        return self.folder / name

    def _measure(self, *works: tuple[str, Callable[[], Usage]], rounds: int | None = None) -> list[Usage]:
        usages = side_by_side(dict(works), rounds or self.rounds)
        self.usages |= usages
        return list(usages.values())

    def _baseline(self, name: str, baseline: str, source: Path) -> tuple[str, Callable[[], Usage]]:
        return name, lambda: measure(sys.executable, "-m", "benchmarks.baselines", baseline, source, self._fresh(None))

    def _prism(
        self, name: str, *arguments: object, start: Path | None = None, keep: Path | None = None
    ) -> tuple[str, Callable[[], Usage]]:
        def work() -> Usage:
            warehouse = self._fresh(start)
            usage = measure(*PRISM, *arguments, "--warehouse", warehouse)
            self.disk_mb[name] = warehouse.stat().st_size / 1e6
            if keep:
                warehouse.parent.rename(keep.parent)
            return usage

        return name, work

    def _fresh(self, start: Path | None) -> Path:
        """Return a warehouse path in an emptied folder: a new one, with no parse cache, or a copy of `start`."""
        scratch = self.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        if start:
            shutil.copytree(start.parent, scratch)
        scratch.mkdir(exist_ok=True)
        return scratch / "w.duckdb"


def _as_prose(source: Path) -> Path:
    """Put a different kilobyte of reasoning before each answer, so that every one must be read."""
    target = source.with_name("prose.jsonl")
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        for number, line in enumerate(lines):
            record = json.loads(line)
            points = (f"**Point {n}:** {_REASONING.format(number + n)}" for n in range(1, 8))
            record["raw_response"] = "\n\n".join([*points, f"Answer: {record['raw_response']}"])
            output.write(json.dumps(record) + "\n")
    return target
