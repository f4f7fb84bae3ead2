"""Estimates tokens and cost before anything is asked."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prism_bench.collector.settings import Limits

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
