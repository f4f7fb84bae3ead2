"""What a study file asks for: a job for each model under each combination of system prompt, language and mode."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from prism_bench.collector import Limits, Settings
from prism_bench.collector.records import condition_suffix
from prism_bench.collector.screen import Screen
from prism_bench.instrument import Choices, Plan, Scenario
from prism_bench.policy import Policy
from prism_bench.study.archive import Archive
from prism_bench.study.watch_prompts import is_small
from prism_core.factors import DEFAULT_CONDITION, FACTORS

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank


class Judge(NamedTuple):
    settings: Settings
    limits: Limits


@dataclass(frozen=True)
class Study:
    """What all jobs of a file share."""

    report: Path
    junit: Path
    responses: Path  # the judge's readings go here
    judge: Judge | None = None
    labels: tuple[Path, ...] = ()  # review sheets that people have filled in
    total_budget: float | None = None
    publish: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Job:
    """One model under one condition. Its runs over time are a series."""

    study: Study
    entry: int  # which [[models]] table it is from. The jobs of one table share its budget
    settings: Settings
    limits: Limits
    choices: Choices
    plan: Plan = field(repr=False)
    folder: Path
    accept: str | None = None
    baseline: str | None = None
    watch: bool = False
    is_screened: bool = True
    policy: Policy | None = None
    policy_file: Path | None = None
    bank: "Bank | None" = field(default=None, repr=False)

    @property
    def condition(self) -> str:
        return self.plan.condition

    @property
    def name(self) -> str:
        return self.settings.label + ("" if self.condition == DEFAULT_CONDITION else f"@{self.condition}")

    @property
    def factors(self) -> dict[str, Any]:
        """A factor that has its default is left out."""
        return {factor: value for factor in FACTORS if (value := self.plan.scenarios[0].get(factor))}

    def run_id(self, name: str) -> str:
        """A run has one condition, so a date or a given name needs the condition beside it."""
        suffix = condition_suffix(self.condition)
        return name.removesuffix(suffix) + suffix

    def baseline_run_id(self) -> str | None:
        """`baseline` may leave the condition out, so that one date serves every condition."""
        if self.baseline is None:
            return None
        archive = self.archive()
        in_full = archive.successor(self.run_id(self.baseline))
        return in_full if in_full in archive.finished() else archive.successor(self.baseline)

    def finished_runs(self) -> dict[str, Path]:
        return self.archive().finished() | self.watch_archive().finished()

    def archive(self) -> Archive:
        return Archive(self.folder)

    def watch_archive(self) -> Archive:
        return Archive(self.folder / "watch")

    def scenarios(self) -> list[Scenario]:
        return self.plan.scenarios

    def has_checks(self) -> bool:
        """Whether a watch asks a part of the prompts. It asks a small design in full, but finishes a part it began."""
        return self.watch and (not is_small(self.scenarios()) or self.watch_archive().unfinished() is not None)

    def screen(self) -> Screen | None:
        return Screen(self.scenarios(), has_judge=self.study.judge is not None) if self.is_screened else None
