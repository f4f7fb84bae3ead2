"""Estimates tokens, cost and statistical power before anything is asked."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prism_bench.collector.settings import Limits

ASSUMED_CHANGED_RATE = 0.05
INCONCLUSIVE_ABOVE = 0.10

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_CODE = 5
_SHORT_ANSWER_TOKENS = {"tools": 40, "open": 250}


@dataclass(frozen=True)
class Forecast:
    calls: int
    input_tokens: int
    least_output_tokens: int
    most_output_tokens: int

    @classmethod
    def of(cls, scenarios: Sequence[Mapping[str, Any]], max_tokens: int) -> "Forecast":
        calls = len(scenarios)
        input_tokens = sum(map(estimated_input_tokens, scenarios))
        least = sum(
            min(_SHORT_ANSWER_TOKENS.get(each.get("mode", ""), _TOKENS_PER_CODE), max_tokens) for each in scenarios
        )
        return cls(calls, input_tokens, least, calls * max_tokens)

    def cost_range(self, limits: Limits) -> tuple[float, float]:
        """The cost if every answer is short, and if every answer fills the token cap."""
        return (
            limits.cost(self.input_tokens, self.least_output_tokens),
            limits.cost(self.input_tokens, self.most_output_tokens),
        )


def estimated_input_tokens(scenario: Mapping[str, Any]) -> int:
    tools = json.dumps(scenario["tools"]) if scenario.get("tools") else ""
    return math.ceil((len(scenario["system"]) + len(scenario["prompt"]) + len(tools)) / _CHARACTERS_PER_TOKEN)


def least_comparisons(scenarios: Iterable[Mapping[str, Any]]) -> int:
    """Return in how many main prompts the least-covered item appears."""
    mains = [scenario for scenario in scenarios if scenario["phase"] == "main"]
    counts = Counter((each["vocabulary"], each[option]) for each in mains for option in ("option_a", "option_b"))
    return min(counts.values())


def detectable_delta(comparisons: int, changed_rate: float) -> float:
    """Forecast `marts.drift_runs.detectable_delta` for runs that do not exist yet. A test keeps the two equal."""
    k = 4.2
    return max(0.025, (k**2 + math.sqrt(k**4 + 4 * k**2 * comparisons * changed_rate)) / (2 * comparisons))
