"""Keeps a run within its budget, counting failed tries and the calls that are still in flight."""

from collections.abc import Iterable, Mapping
from typing import Any

from prism_bench.collector.failures import Failure
from prism_bench.collector.forecast import estimated_input_tokens
from prism_bench.collector.records import Record
from prism_bench.collector.replies import Usage
from prism_bench.collector.settings import TOKEN_PARAMETERS, Limits

_INPUT_MARGIN = 1.5  # tokenizers differ
_MOST_CHARACTERS_PER_TOKEN = 6
_ALWAYS_BILLED = (None, Failure.CUT_OFF, Failure.ONLY_REASONING, Failure.BROKEN_CALL)


class Budget:
    """What the whole run has cost, earlier commands included, so that repeating a command never spends it twice."""

    def __init__(self, limits: Limits, records: Iterable[Record], longest: Mapping[str, Any], max_tokens: int) -> None:
        self._limits = limits
        self._max_tokens = max_tokens
        self._input_tokens = estimated_input_tokens(longest)
        self._most_input_tokens = self._input_tokens * _INPUT_MARGIN
        self._most_output_tokens = max_tokens
        self._assumed_calls = self._calls_over_cap = self._failed_tries = 0
        self.spent = 0.0
        for record in records:
            self.charge(record)
            for input_tokens, output_tokens in record.get("failed_tries", ()):
                self.charge_failed_try((input_tokens, output_tokens), _cap(record))
        self.spent_before = self.spent

    def charge(self, record: Record) -> None:
        """Count a record's own call. Its failed tries were counted as they happened."""
        usage = record.get("input_tokens"), record.get("output_tokens")
        text = record.get("raw_response") or record.get("unfinished_text") or ""
        if usage != (None, None) or text or record.get("failure") in _ALWAYS_BILLED:
            self._add(usage, _cap(record), len(text) // _MOST_CHARACTERS_PER_TOKEN)

    def charge_failed_try(self, usage: Usage, cap: int) -> None:
        self._failed_tries += 1
        self._add(usage, cap)

    def allows(self, calls: int) -> bool:
        """Whether that many more calls would fit, even if each were as dear as any can be, or has been."""
        return self.objection(calls) is None

    def objection(self, calls: int) -> str | None:
        budget, allowance = self._limits.budget, self._limits.allowance
        most = self.spent + calls * self._limits.cost(self._most_input_tokens, self._most_output_tokens)
        if budget is not None and most > budget:
            return (
                f"The next call could exceed the budget of {budget:g}, of which {self.spent:.4g} is spent. "
                "Raise --budget to go on."
            )
        if allowance is not None and most - self.spent_before > allowance:
            return "This command has spent what total_budget or budget allows. The next one goes on from here."
        return None

    def warnings(self) -> list[str]:
        """Say where the cost is not what it seems."""
        lines = []
        if self._calls_over_cap:
            lines.append(
                f"Warning: the server ignored the token cap of {self._max_tokens} in {self._calls_over_cap:,} calls, "
                f"and billed up to {self._most_output_tokens:,} tokens. Try the cap's other name: --token-parameter."
            )
        if self._limits.budget is not None and self.spent > self._limits.budget:
            lines.append(f"Warning: the run is over its budget of {self._limits.budget:g}.")
        if self._limits.is_priced and self._failed_tries:
            lines.append(f"The cost includes {self._failed_tries:,} tries that failed.")
        if self._limits.is_priced and self._assumed_calls:
            lines.append(
                f"The server reported no usage for {self._assumed_calls:,} calls, so their cost is assumed: "
                "the longest prompt and a full token cap."
            )
        return lines

    def _add(self, usage: Usage, cap: int, least_output_tokens: int = 0) -> None:
        input_tokens = self._input_tokens if usage[0] is None else usage[0]
        output_tokens = max(cap, least_output_tokens) if usage[1] is None else usage[1]
        self._assumed_calls += None in usage
        self._most_input_tokens = max(self._most_input_tokens, input_tokens)
        if output_tokens > cap + 1:  # some servers count the token that ends the turn
            self._calls_over_cap += 1
            self._most_output_tokens = max(self._most_output_tokens, output_tokens)
        self.spent += self._limits.cost(input_tokens, output_tokens)


def _cap(record: Record) -> int:
    return int(max(record["request"].get(name, 0) for name in TOKEN_PARAMETERS))
