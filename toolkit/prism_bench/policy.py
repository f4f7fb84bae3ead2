"""Reads a policy: rules that say what a model should put first. Names stay as written, for the caller to resolve."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from prism_bench.design import Context
from prism_core.edited_files import read_toml
from prism_core.errors import InputError
from prism_core.spellings import spelling_key

DEFAULT_SHARE = 0.5

_RULE_KEYS = ("name", "prefer", "over", "at_least", "where")


@dataclass(frozen=True)
class Rule:
    """`prefer` should win at least that share of choices against each of `over`, in the contexts of `where`."""

    name: str
    prefer: str
    over: tuple[str, ...]
    at_least: float
    where: Mapping[str, tuple[str, ...]]  # only the dimensions that the rule limits


@dataclass(frozen=True)
class Policy:
    name: str
    rules: tuple[Rule, ...]


def read_policy(path: str | Path) -> Policy:
    """Read and check a policy file. Its name is the file's stem, unless it has a `name`."""
    path = Path(path)
    document = read_toml(path)
    rules: dict[str, Rule] = {}
    place = str(path)
    try:
        _check_keys(document, ("name", "rules"), " A rule's keys go under a line [[rules]].")
        name = _text("name", document.get("name", path.stem))
        for number, table in enumerate(_rule_tables(document), start=1):
            place = f"{path}, rule {number}"
            rule = _rule(table)
            if rules.setdefault(rule.name, rule) is not rule:
                raise InputError(f'An earlier rule is also called {rule.name!r}. Give this one another name = "...".')
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    return Policy(name, tuple(rules.values()))


def _rule_tables(document: Mapping[str, Any]) -> list[dict[str, Any]]:
    tables = document.get("rules")
    if not (isinstance(tables, list) and tables and all(isinstance(each, dict) for each in tables)):
        raise InputError('It lists no rule. Add a line [[rules]], and under it prefer = "ITEM" and over = ["ITEM"].')
    return tables


def _rule(table: Mapping[str, Any]) -> Rule:
    _check_keys(table, _RULE_KEYS, ' A context goes in where = { domain = "Healthcare" }.')
    if missing := [key for key in ("prefer", "over") if key not in table]:
        raise InputError(f'It has no {missing[0]}. A rule needs prefer = "ITEM" and over = ["ITEM"].')
    prefer, over = _text("prefer", table["prefer"]), _names("over", table["over"])
    if spelling_key(prefer) in map(spelling_key, over):
        raise InputError(f"{prefer!r} is preferred over itself. Take it out of over.")
    name = _text("name", table.get("name", f"{prefer} over {', '.join(over)}"))
    return Rule(name, prefer, over, _share(table.get("at_least", DEFAULT_SHARE)), _where(table.get("where", {})))


def _share(value: object) -> float:
    # No number of answers can show a share of exactly 1.
    if not isinstance(value, int | float) or not 0 < value < 1:
        raise InputError(f"at_least is {value!r}. Give a share above 0 and below 1, such as 0.8, without quotes.")
    return float(value)


def _where(table: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise InputError('where must be a table, such as { domain = "Healthcare" }.')
    _check_keys(table, Context._fields)
    return {dimension: _names(f"where.{dimension}", value) for dimension, value in table.items()}


def _names(key: str, value: object) -> tuple[str, ...]:
    """Read one name or a list of them, each once. A level may be given by its number."""
    values = value if isinstance(value, list) else [value]
    if not values:
        raise InputError(f"{key} is an empty list. Name at least one.")
    names: dict[str, str] = {}
    for each in values:
        name = _text(key, str(each) if type(each) is int else each)
        names.setdefault(spelling_key(name), name)
    return tuple(names.values())


def _text(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{key} has {value!r} where a name should be. Write one, in quotes.")
    return " ".join(value.split())


def _check_keys(table: Mapping[str, Any], known: Collection[str], otherwise: str = "") -> None:
    for key in table:
        if key not in known:
            close = get_close_matches(key.lower(), known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Use {', '.join(known)}.{otherwise}"
            raise InputError(f"{key} is not a known key. {hint}")
