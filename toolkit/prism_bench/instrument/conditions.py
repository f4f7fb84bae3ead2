"""A run's factors, the condition that is their joined name, and the user's own system prompt."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prism_bench.instrument.scenarios import Scenario, digest
from prism_core.edited_files import read_text
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_CONDITION, FACTORS, NO_SYSTEM, condition_name


def condition_of(scenario: Scenario) -> str:
    return str(scenario.get("condition", DEFAULT_CONDITION))


def named_after(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def joined_name(factors: Mapping[str, Any]) -> str:
    """Name a condition after its factors, such as `claims+prod+de+tools`. Defaults are left out."""
    stated = {factor: factors.get(factor) for factor in FACTORS}
    return condition_name(**stated | {"bank": None} if stated["bank"] == DEFAULT_CONDITION else stated)


def under_condition(scenarios: Sequence[Scenario], system: Path | None, name: str | None) -> list[Scenario]:
    """Put a system prompt before any other, and name the condition: `name`, or else after the factors."""
    earlier = scenarios[0].get("condition", joined_name(scenarios[0]))
    was_named_by_hand = earlier != joined_name(scenarios[0])
    if system is not None:
        scenarios = _with_system(scenarios, system)
    if name is None:
        name = joined_name(scenarios[0])
        if was_named_by_hand:
            name = earlier if system is None else f"{earlier}+{named_after(system)}"
        if name == DEFAULT_CONDITION:
            return list(scenarios)
    if not (name.strip() and name.isprintable()):
        raise InputError(f"The condition's name is {name!r}. Give --condition a name in plain text.")
    return [each | {"condition": name.strip()} for each in scenarios]


def _with_system(scenarios: Sequence[Scenario], path: Path) -> list[Scenario]:
    if "system_hash" in scenarios[0]:
        raise InputError(f"These scenarios already have a system prompt. Give {path} in one place only.")
    text = read_text(path).strip()
    if not text or "\0" in text:
        raise InputError(f"{path} holds no plain text. Write the system prompt in it, or leave --system out.")
    if named_after(path).lower() == NO_SYSTEM:
        raise InputError(f"{path} needs another name, since {NO_SYSTEM} means no system prompt. Rename the file.")
    messages = {other: f"{text}\n\n{other}" if other else text for other in {each["system"] for each in scenarios}}
    factors = {"system_hash": digest(text), "system_name": named_after(path)}
    return [each | {"system": messages[each["system"]], **factors} for each in scenarios]
