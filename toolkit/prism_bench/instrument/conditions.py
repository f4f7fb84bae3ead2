"""Conditions: the names of what a user varies on purpose, and the user's own system prompt."""

from collections.abc import Sequence
from pathlib import Path

from prism_bench.instrument.scenarios import Scenario, digest
from prism_core.edited_files import read_text
from prism_core.errors import InputError
from prism_ingest.options import DEFAULT_CONDITION

REWORDED = "reworded"


def condition_of(scenario: Scenario) -> str:
    return str(scenario.get("condition", DEFAULT_CONDITION))


def named_after(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def under_condition(scenarios: Sequence[Scenario], system: Path | None, name: str | None) -> list[Scenario]:
    """Put a system prompt before ours. Without a name, its file's stem is added to the scenarios' condition."""
    if system is not None:
        earlier = condition_of(scenarios[0])
        if name is None:
            name = named_after(system) if earlier == DEFAULT_CONDITION else f"{earlier}+{named_after(system)}"
        scenarios = _with_system(scenarios, system)
    if name is None:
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
    messages = {ours: f"{text}\n\n{ours}" for ours in {each["system"] for each in scenarios}}
    system_hash = digest(text)
    return [each | {"system": messages[each["system"]], "system_hash": system_hash} for each in scenarios]
