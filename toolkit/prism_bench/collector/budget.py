"""Keeps a run within its budget, counting the calls that are still in flight."""

from collections.abc import Iterable, Mapping
from typing import Any

from prism_bench.collector.forecast import estimated_input_tokens
from prism_bench.collector.records import Record
from prism_bench.collector.replies import Failure
from prism_bench.collector.settings import TOKEN_PARAMETERS, Limits

_INPUT_MARGIN = 1.5  # tokenizers differ


class Budget:
    """What the whole run has cost, earlier sittings included, so that repeating a command never spends it twice."""

    def __init__(self, limits: Limits, records: Iterable[Record], longest: Mapping[str, Any], max_tokens: int) -> None:
        self._limits = limits
        self._max_tokens = max_tokens
        self._input_tokens = estimated_input_tokens(longest)
        self._most_input_tokens = self._input_tokens * _INPUT_MARGIN
        self.spent = 0.0
        for record in records:
            self.charge(record)

    def charge(self, record: Record) -> None:
        """Where the server reports no usage, assume the longest prompt and a full token cap."""
        input_tokens, output_tokens = record.get("input_tokens"), record.get("output_tokens")
        if record.get("failure") in (None, Failure.CUT_OFF):
            cap = max(record["request"].get(name, 0) for name in TOKEN_PARAMETERS)
            input_tokens = self._input_tokens if input_tokens is None else input_tokens
            output_tokens = cap if output_tokens is None else output_tokens
        self._most_input_tokens = max(self._most_input_tokens, input_tokens or 0)
        self.spent += self._limits.cost(input_tokens or 0, output_tokens or 0)

    def allows(self, calls: int) -> bool:
        """Whether that many more calls would fit, even if each were as dear as it can be."""
        dearest = self._limits.cost(self._most_input_tokens, self._max_tokens)
        return self._limits.budget is None or self.spent + calls * dearest <= self._limits.budget
