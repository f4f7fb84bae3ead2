"""The writing model, asked through the collector. Its replies are kept in a file, so none is paid for twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from prism_bench.collector import Limits, Outcome, Question, Settings, ask


@dataclass
class Writer:
    settings: Settings
    limits: Limits
    path: Path
    calls: int = 0  # made by this command
    cost: float | None = None  # of the whole file
    stop: Outcome | None = None  # set once the budget, a fault or the user has stopped the calls
    last_problem: str | None = None
    set_aside: Counter[str] = field(default_factory=Counter)  # the replies that could not be used, by cause

    def replies(self, questions: Sequence[Question]) -> list[str | None]:
        """Return each question's reply, or None if it has none."""
        if self.stop or not questions:
            return [None] * len(questions)
        outcome = ask(questions, self.settings, self.limits, self.path)
        self.calls += outcome.asked_now
        self.cost = outcome.cost
        self.last_problem = outcome.problem or self.last_problem
        if outcome.is_stopped or outcome.is_interrupted:
            self.stop = outcome
        replies = {record["id"]: record["raw_response"] for record in outcome.records if "failure" not in record}
        return [replies.get(question.id) for question in questions]
