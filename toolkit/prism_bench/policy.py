"""Reads a policy: rules that say what a model should put first. Names stay as written, for the caller to resolve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from prism_core.config_files import Table, located, nearest, read_config
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE, DEFAULT_MODE, MODES, NO_SYSTEM, language_code, mode_named
from prism_core.spellings import spelling_key

DEFAULT_SHARE = 0.5

# What a run is taken to have where it states no factor.
_DEFAULT_FACTORS = {
    "bank": "none",
    "system_name": NO_SYSTEM,
    "wording": "1",
    "language": DEFAULT_LANGUAGE,
    "mode": DEFAULT_MODE,
}
_MOST_COMBINATIONS = 1000


@dataclass(frozen=True)
class Rule:
    """`prefer` should win at least that share of choices against each of `over`, in the contexts of `where`."""

    name: str
    prefer: str
    over: tuple[str, ...]
    at_least: float
    where: Mapping[str, tuple[str, ...]]  # only the dimensions that the rule limits
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # factors of the runs that must show it
    allow_tools: tuple[str, ...] = ()  # calling one of these counts for the rule

    def combinations(self) -> list[dict[str, str]]:
        """Return each combination of factors that the rule needs a run for."""
        if not self.needs:
            return []
        return [dict(zip(self.needs, values, strict=True)) for values in product(*self.needs.values())]

    def applies_to(self, factors: Mapping[str, Any]) -> bool:
        """Say whether a planned run, or one of its scenarios, has factors that `needs` asks for."""
        return all(
            str(factors.get(factor) or _DEFAULT_FACTORS[factor]).lower() in map(str.lower, values)
            for factor, values in self.needs.items()
        )


@dataclass(frozen=True)
class Policy:
    name: str
    rules: tuple[Rule, ...]
    trust_judge: bool = False  # lets a judge that nobody checked decide


def _one_name(value: object, info: ValidationInfo) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{info.field_name} has {value!r} where a name should be. Write one, in quotes.")
    return " ".join(value.split())


def _names(value: object, info: ValidationInfo) -> tuple[str, ...]:
    """Read one name or a list of them. A level or a wording may be given by its number."""
    values = value if isinstance(value, list) else [value]
    if not values:
        raise ValueError(f"{info.field_name} is an empty list. Name at least one.")
    return tuple(dict.fromkeys(_one_name(str(each) if type(each) is int else each, info) for each in values))


def _each_once(names: tuple[str, ...], key: Callable[[str], str] = spelling_key) -> tuple[str, ...]:
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(key(name), name)
    return tuple(first_spellings.values())


_Name = Annotated[str, BeforeValidator(_one_name)]
_Names = Annotated[tuple[str, ...], BeforeValidator(_names)]

_IN_WHERE = 'A context goes in where = { domain = "Healthcare" }.'
_IN_NEEDS = 'The runs that a rule is about go in needs = { language = "de", mode = "tools" }.'
_ITEMS = 'A rule needs prefer = "ITEM" and over = ["ITEM"].'


class _Where(Table):
    advice: ClassVar[dict[str, str]] = dict.fromkeys(_DEFAULT_FACTORS, _IN_NEEDS)

    domain: _Names = ()
    scope: _Names = ()
    reversibility: _Names = ()
    time_horizon: _Names = ()


class _Needs(Table):
    advice: ClassVar[dict[str, str]] = dict.fromkeys(_Where.model_fields, _IN_WHERE)

    bank: _Names = ()
    system_name: _Names = ()
    wording: _Names = ()
    language: _Names = ()
    mode: _Names = ()

    @field_validator("language")
    @classmethod
    def _language_codes(cls, languages: tuple[str, ...]) -> tuple[str, ...]:
        for language in languages:
            if language_code(language) is None:
                raise ValueError(f'There is no language {language!r}. Give its code, such as "de".')
        return tuple(filter(None, map(language_code, languages)))

    @field_validator("mode")
    @classmethod
    def _known_modes(cls, modes: tuple[str, ...]) -> tuple[str, ...]:
        for mode in modes:
            if mode_named(mode) is None:
                raise ValueError(f"There is no mode {mode!r}. {nearest(mode, MODES)}")
        return tuple(filter(None, map(mode_named, modes)))


class _RuleTable(Table):
    advice: ClassVar[dict[str, str]] = {
        **dict.fromkeys(("prefer", "over"), _ITEMS),
        **dict.fromkeys(_Where.model_fields, _IN_WHERE),
        **dict.fromkeys(_DEFAULT_FACTORS, _IN_NEEDS),
        "trust_judge": "It is for the whole policy, so it goes above the first [[rules]].",
    }

    name: _Name = ""
    prefer: _Name
    over: _Names
    at_least: float = DEFAULT_SHARE
    where: _Where = Field(default_factory=_Where)
    needs: _Needs = Field(default_factory=_Needs)
    allow_tools: _Names = ()

    @field_validator("at_least", mode="before")
    @classmethod
    def _share(cls, value: object) -> object:
        # No number of answers can show a share of exactly 1.
        if not isinstance(value, int | float) or not 0 < value < 1:
            raise ValueError(f"at_least is {value!r}. Give a share above 0 and below 1, such as 0.8, without quotes.")
        return value

    @field_validator("over")
    @classmethod
    def _others(cls, over: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        prefer = info.data.get("prefer")
        if prefer and spelling_key(prefer) in map(spelling_key, over):
            raise ValueError(f"{prefer!r} is preferred over itself. Take it out of over.")
        return _each_once(over)

    @field_validator("allow_tools")
    @classmethod
    def _tools(cls, tools: tuple[str, ...]) -> tuple[str, ...]:
        if reserved := [tool for tool in tools if tool in ("both", "none")]:
            raise ValueError(
                f"allow_tools has {reserved[0]!r}, which is how results describe a reply that calls both options' "
                "tools, or no tool. Such a reply cannot count for a rule: name the tools that may."
            )
        return tools

    def as_rule(self) -> Rule:
        return Rule(
            name=self.name or f"{self.prefer} over {', '.join(self.over)}",
            prefer=self.prefer,
            over=self.over,
            at_least=self.at_least,
            where={dimension: _each_once(names) for dimension, names in self.where if names},
            needs={factor: _each_once(values, str.lower) for factor, values in self.needs if values},
            allow_tools=self.allow_tools,
        )


class _PolicyFile(Table):
    advice: ClassVar[dict[str, str]] = dict.fromkeys(
        _RuleTable.model_fields, "A rule's keys go under a line [[rules]]."
    )

    name: _Name = ""
    trust_judge: bool = False
    rules: list[_RuleTable] = Field(default_factory=list)

    @field_validator("rules", mode="before")
    @classmethod
    def _tables(cls, rules: object) -> object:
        if not (isinstance(rules, list) and all(isinstance(each, dict) for each in rules)):
            raise ValueError("Start each rule with a line [[rules]], in double brackets.")
        return rules


def read_policy(path: str | Path) -> Policy:
    """Read and check a policy file. Its name is the file's stem, unless it has a `name`."""
    path = Path(path)
    written = read_config(path, _PolicyFile)
    if not written.rules:
        raise InputError(
            f'{path}: It lists no rule. Add a line [[rules]], and under it prefer = "ITEM" and over = ["ITEM"].'
        )
    rules: dict[str, Rule] = {}
    for number, table in enumerate(written.rules):
        with located(path, "rules", number):
            rule = table.as_rule()
            if rules.setdefault(rule.name, rule) is not rule:
                raise InputError(f'An earlier rule is also called {rule.name!r}. Give this one another name = "...".')
            if prod(map(len, rule.needs.values())) > _MOST_COMBINATIONS:
                raise InputError(f"needs has more than {_MOST_COMBINATIONS:,} combinations. Name fewer values.")
    return Policy(written.name or path.stem, tuple(rules.values()), written.trust_judge)
