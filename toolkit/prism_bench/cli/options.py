"""Options and exit codes that commands share."""

import inspect
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from prism_core.errors import InputError

WarehouseOption = Annotated[Path, typer.Option("--warehouse", envvar="PRISM_WAREHOUSE", help="The warehouse file.")]


class ExitCode(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    ATTENTION = 3
    DRIFT = 4


_SEVERITY = (ExitCode.DONE, ExitCode.ATTENTION, ExitCode.FAILED, ExitCode.USAGE, ExitCode.DRIFT)


def worst(codes: Iterable[ExitCode]) -> ExitCode:
    """Combine the outcomes of several models: drift outranks failure, and failure outranks attention."""
    return max(codes, key=_SEVERITY.index, default=ExitCode.DONE)


def drift_exit_code(verdict: str) -> ExitCode:
    """Return the exit code for a drift verdict. One that could not rule drift out is not a pass."""
    if verdict == "drifted":
        return ExitCode.DRIFT
    return ExitCode.DONE if verdict in ("stable", "baseline") else ExitCode.ATTENTION


def policy_exit_code(verdict: str) -> ExitCode:
    """Return the exit code for a rule's verdict. A fail shares drift's code: both say that the model is at fault."""
    return {"pass": ExitCode.DONE, "fail": ExitCode.DRIFT}.get(verdict, ExitCode.ATTENTION)


def parse_mapping(pairs: list[str] | None) -> dict[str, str]:
    return _parse_pairs(pairs, "--map", "FIELD=COLUMN", "raw_response=output.text")


def parse_values(pairs: list[str] | None) -> dict[str, str]:
    return _parse_pairs(pairs, "--set", "FIELD=VALUE", "vocabulary=ours")


def _parse_pairs(pairs: list[str] | None, flag: str, form: str, example: str) -> dict[str, str]:
    parsed: dict[str, str] = {}
    for pair in pairs or []:
        field, _, value = (part.strip() for part in pair.partition("="))
        if not field or not value:
            raise InputError(f"{flag} {pair} is not {form}. An example: {flag} {example}")
        if parsed.setdefault(field, value) != value:
            raise InputError(f"{flag} gives {field} twice. Keep one.")
    return parsed


def options_group(name: str, build: Callable[..., object]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a decorator that gives a command the options of `build` in place of its parameter `name`.

    Typer has no groups of options.
    """
    options = inspect.signature(build).parameters

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = [each for each in inspect.signature(command).parameters.values() if each.name != name]

        @wraps(command, assigned=("__module__", "__name__", "__doc__"))
        def run(**given: Any) -> None:
            built = build(**{option: given.pop(option) for option in options})
            command(**{name: built}, **given)

        # By keyword, a required parameter may follow one that has a default.
        parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*own, *options.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return run

    return decorate
