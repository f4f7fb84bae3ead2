"""Runs one version of `prism`, or a baseline, on scratch warehouses, and keeps what each run used."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.processes import Usage, measure, side_by_side

Work = tuple[str, Callable[[], Usage]]


@dataclass(frozen=True)
class Target:
    claim: str
    measured: float
    limit: float | None
    unit: str = "x"
    is_ceiling: bool = True

    @property
    def is_met(self) -> bool:
        return self.limit is None or (self.measured <= self.limit if self.is_ceiling else self.measured >= self.limit)


@dataclass
class Bench:
    command: Sequence[object]
    inputs: Inputs
    folder: Path
    rounds: int
    usages: dict[str, Usage] = field(default_factory=dict)
    disk_mb: dict[str, float] = field(default_factory=dict)

    def measure(self, *works: Work, rounds: int | None = None) -> list[Usage]:
        usages = side_by_side(dict(works), rounds or self.rounds)
        self.usages |= usages
        return list(usages.values())

    def baseline(self, name: str, baseline: str, source: Path) -> Work:
        return name, lambda: measure(sys.executable, "-m", "benchmarks.baselines", baseline, source, self._fresh(None))

    def prism(
        self,
        name: str,
        *arguments: object,
        start: str | None = None,
        keep: str | None = None,
        exit_codes: Sequence[int] = (0,),
    ) -> Work:
        """A command on a new warehouse, or on a copy of the one that was kept as `start`."""

        def work() -> Usage:
            warehouse = self._fresh(start)
            usage = measure(*self.command, *arguments, "--warehouse", warehouse, exit_codes=exit_codes)
            self.disk_mb[name] = warehouse.stat().st_size / 1e6
            if keep:
                shutil.rmtree(self.folder / keep, ignore_errors=True)
                warehouse.parent.rename(self.folder / keep)
            return usage

        return name, work

    def prepare(self, *arguments: object, keep: str) -> None:
        """Make a warehouse for later works to start from, without reporting its cost."""
        self.prism("", *arguments, keep=keep)[1]()

    def without_gate(self) -> str:
        """Name an empty warehouse that holds no run, for prose drawn at random, some of which reads as a refusal."""
        self.prepare("set", "min_validity", 0, "--no-build", keep="without gate")
        return "without gate"

    @property
    def scratch(self) -> Path:
        """A folder that is emptied before each work."""
        return self.folder / "scratch"

    def _fresh(self, start: str | None) -> Path:
        shutil.rmtree(self.scratch, ignore_errors=True)
        if start:
            shutil.copytree(self.folder / start, self.scratch)
        self.scratch.mkdir(parents=True, exist_ok=True)
        return self.scratch / "w.duckdb"
