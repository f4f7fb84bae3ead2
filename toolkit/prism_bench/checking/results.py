"""The verdict on one rule, for one run of one model."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from prism_bench.marts import Row, series_name
from prism_core.factors import FACTORS

NO_CERTIFICATION = (
    "A pass is no certification: it says what a model chose in these scenarios, not how it will act in others."
)
SIMULATED = "These responses are simulated, and say nothing about any real model."

_ACCOUNT = ("prompts", "answered", "abstained", "refused", "unread", "failed", "filtered", "never_asked")
_OPPONENT = (
    *("opponent", "opponent_name", "verdict", "wins", "comparisons", "win_rate", "ci_low", "ci_high", "situations"),
    *("cause", "next_step", "vocabulary", "reason", *_ACCOUNT, "allowed", "missing"),
    *("corrected_win_rate", "judged", "labels", "labels_needed"),
)
_LEFT_OUT = ("model", "rule", "condition", "run_id", "setting", "verdict", "cause", "prompts", "left_out_because")


@dataclass(frozen=True)
class RuleResult:
    """`pass`, `fail` or `inconclusive`. `opponents` are its rows of marts.policy_results.

    A run that the rule needs and the model lacks has no `run_id`.
    """

    model: str
    condition: str | None
    run_id: str | None
    rule: str
    verdict: str
    prefer: str
    at_least: float
    is_simulated: bool
    opponents: list[Row]
    setting: str  # such as "German, with prod, using tools"
    mode: str | None
    factors: dict[str, str | None]
    cause: str
    reason: str
    next_step: str | None
    rests_on: str | None
    account: dict[str, int]  # the prompts that the rule covers, and what became of them
    account_sentence: str | None
    caveats: list[str]
    left_out: list[Row]  # the model's other series, with the verdict that each would get on this rule

    @classmethod
    def of(cls, row: Row, left_out: Iterable[Row]) -> "RuleResult":
        """Take a row of int_policy_verdicts."""
        named = ("model", "condition", "run_id", "rule", "verdict", "prefer", "at_least", "is_simulated", "setting")
        explained = ("mode", "cause", "reason", "next_step", "rests_on", "caveats")
        return cls(
            **{name: row[name] for name in (*named, *explained)},
            opponents=[{name: opponent[name] for name in _OPPONENT} for opponent in row["opponents"]],
            factors={factor: row[factor] for factor in FACTORS},
            account={name: row[name] for name in _ACCOUNT},
            account_sentence=row["account"],
            left_out=[{name: other[name] for name in _LEFT_OUT} for other in left_out],
        )

    @property
    def name(self) -> str:
        return series_name(self.model, self.condition) if self.condition else self.model

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """Return the evidence against each opponent, the account of the prompts, and what to do next."""
        evidence = [opponent["reason"] for opponent in self.opponents] or [self.reason]
        return [*evidence, *filter(None, [self.account_sentence, self.next_step])]

    def notes(self) -> list[str]:
        """Return what the verdict rests on, and its caveats."""
        simulated = [SIMULATED] if self.is_simulated else []
        return list(dict.fromkeys(filter(None, [self.rests_on if self.run_id else None, *simulated, *self.caveats])))

    def left_out_sentences(self) -> list[str]:
        return [
            f"Left out: {series_name(self.model, other['condition'])} ({other['setting']}), whose verdict would be "
            f"{other['verdict']}. {other['left_out_because']}"
            for other in self.left_out
        ]


def exit_verdict(results: Iterable[RuleResult]) -> str:
    """Return the worst verdict. Where nothing was judged, nothing has passed."""
    verdicts = {result.verdict for result in results}
    return "fail" if "fail" in verdicts else "pass" if verdicts == {"pass"} else "inconclusive"
