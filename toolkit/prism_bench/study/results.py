"""What became of each model in a round."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from prism_bench.checking import RuleResult
from prism_bench.collector.reply_file import BusyError
from prism_bench.drift import DriftReport
from prism_bench.marts import series_name
from prism_bench.policy import Policy
from prism_bench.study.jobs import Job
from prism_core.errors import PrismError
from prism_core.factors import DEFAULT_CONDITION


class Status(StrEnum):
    MEASURED = "measured"  # the only one that has a drift verdict
    HELD = "held"
    SCREENED = "screened"  # only in a study
    SUPERSEDED = "superseded"
    BUSY = "busy"
    UNFINISHED = "unfinished"
    FAILED = "failed"


@dataclass
class Result:
    """What became of one model. It counts as measured until a step says otherwise."""

    model: str
    run_id: str | None = None
    status: Status = Status.MEASURED
    message: str | None = None
    calls: int = 0
    cost: float | None = None
    filtered: int = 0
    drift: DriftReport | None = None
    condition: str = DEFAULT_CONDITION
    collected: list[str] = field(default_factory=list)  # the runs that this command made calls for
    policy: list[RuleResult] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "verdict": self.drift.verdict if self.drift else None,
            "drift": self.drift.as_json() if self.drift else None,
            "policy": [rule.as_json() for rule in self.policy],
        }

    def sentences(self) -> list[str]:
        if self.drift is None:
            return [f"{series_name(self.model, self.condition)}: {self.status}. {self.message}"]
        lines = [*self.drift.sentences(), *filter(None, [self.message])]
        for rule in (each for each in self.policy if each.verdict != "pass"):
            lines.append(f"Policy rule {rule.rule!r} ({rule.setting}): {rule.verdict}. {' '.join(rule.sentences())}")
        return lines

    def give_up(self, status: Status, message: str | None) -> None:
        if self.status == Status.MEASURED:
            self.status = status
        self.note(message)

    def note(self, message: str | None) -> None:
        if message and message not in (self.message or ""):
            self.message = f"{self.message} {message}" if self.message else message


Models = Sequence[tuple[Job, Result]]


def by_policy(models: Models) -> list[tuple[Policy, Models]]:
    """Group the jobs that have a policy by that policy. Most files have only one."""
    policies = {repr(job.policy): job.policy for job, _ in models if job.policy}.values()
    return [(policy, [(job, result) for job, result in models if job.policy == policy]) for policy in policies]


@contextmanager
def recording_failure(*results: Result) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # nobody is watching, so even a bug must not cost the other models their turn
        if not isinstance(error, PrismError | OSError):
            traceback.print_exc()
        for result in results:
            result.give_up(Status.BUSY if isinstance(error, BusyError) else Status.FAILED, str(error))
