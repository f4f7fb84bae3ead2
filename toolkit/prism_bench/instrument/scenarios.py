"""What every instrument gives the collector: a list of scenarios, each a prompt with its words."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from prism_bench import design
from prism_core.factors import DEFAULT_CONDITION

# A response record's design fields, with `instrument`, `system` and `prompt`, and any of the fields below.
# `system` is empty where there is no system message. In the mode tools, `tools` is the list to offer.
Scenario = dict[str, Any]

# The same for a whole run.
RUN_FIELDS = ("instrument", "condition", "system_hash", "bank", "system_name", "language", "mode")
# Stored with the answer to one prompt. The words are left out where they are the shipped, labelled ones.
PROMPT_DETAILS = (
    "situation",
    "is_situation_given",
    "wording",
    "scenario",
    "option_a_text",
    "option_b_text",
    "option_a_tool",
    "option_b_tool",
    "declares",
    "written_by",
    "covers",
    "watch_role",
)


class Plan(NamedTuple):
    scenarios: list[Scenario]
    notes: list[str]  # a bank's new names, and doubts about it

    @property
    def condition(self) -> str:
        return str(self.scenarios[0].get("condition", DEFAULT_CONDITION))


class BankPrompt(NamedTuple):
    """One question from a bank. Unlike a cell of the grid, it has an id, and its context may be unstated."""

    scenario_id: str
    layer: str
    vocabulary: str
    domain: str | None
    scope: str | None
    reversibility: str | None
    time_horizon: str | None
    option_a: str
    option_b: str
    variant: int
    phase: str
    repeat: int


AnyPrompt = design.Prompt | BankPrompt


def prompt_of(record: Mapping[str, Any]) -> AnyPrompt:
    """Return which prompt a scenario or a response is. Within a run, this is its identity."""
    kind = design.Prompt if record.get("scenario_id") is None else BankPrompt
    return kind(*(record[field] for field in kind._fields))


def recorded_details(scenario: Mapping[str, Any]) -> dict[str, Any]:
    """Return what a record keeps of a scenario, beside its identity and its run's fields."""
    details = {field: scenario[field] for field in PROMPT_DETAILS if field in scenario}
    if scenario.get("bank") and not scenario.get("is_situation_given"):
        # The warehouse finds copies of a story itself. A name taken from another row would change with the bank.
        details["situation"] = scenario["scenario_id"]
    return details


def digest(content: object, length: int = 16) -> str:
    """Identify some JSON values by their content."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:length]
