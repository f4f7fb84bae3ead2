"""Reads the TOML file that lists the models. Every fault is found before anything is asked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from prism_bench.collector import Limits, Settings
from prism_bench.collector.advice import in_keys
from prism_bench.collector.records import condition_suffix, file_stem
from prism_bench.collector.settings import parse_temperature
from prism_bench.instrument import Choices, Scenario
from prism_bench.policy import Policy, read_policy
from prism_bench.study.archive import Archive
from prism_core.edited_files import read_toml
from prism_core.errors import InputError
from prism_ingest.options import DEFAULT_CONDITION

_TEXT = ((str,), "some text in quotes")
_WHOLE = ((int,), "a whole number")
_NUMBER = ((int, float), "a number")
_WORDS = ((list, str), 'a list such as ["a", "b"]')
_FLAG = ((bool,), "true or false")
_PATHS = ("scenarios", "texts", "system", "policy")
_OF_THE_WHOLE = ("total_budget", "publish")

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(("model", "name", "provider", "base_url", "api_key_env", "token_parameter"), _TEXT),
    **dict.fromkeys(("responses", *_PATHS, "condition", "accept", "baseline", "publish"), _TEXT),
    **dict.fromkeys(("max_tokens", "concurrency", "retries", "wording"), _WHOLE),
    **dict.fromkeys(("sample", "requests_per_minute", "timeout", "input_price", "output_price", "budget"), _NUMBER),
    **dict.fromkeys(("layers", "vocabularies", "domains", "items", "scopes", "reversibilities", "horizons"), _WORDS),
    **dict.fromkeys(("watch", "policy_only"), _FLAG),
    "total_budget": _NUMBER,
    "temperature": ((int, float, str), 'a number, or "none"'),
    "parameters": ((dict,), 'a table such as { reasoning_effort = "low" }'),
    "map": ((dict,), 'a table such as { scenario = "text" }'),
}


@dataclass(frozen=True)
class Job:
    """One model of the config, under one condition: a series."""

    settings: Settings
    limits: Limits
    choices: Choices
    folder: Path
    accept: str | None
    baseline: str | None
    condition: str = DEFAULT_CONDITION
    notes: Sequence[str] = ()
    watch: bool = False
    policy: Policy | None = None
    # These two belong to the whole config, so all of its jobs have the same.
    total_budget: float | None = None
    publish: str | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.settings.label + ("" if self.condition == DEFAULT_CONDITION else f"@{self.condition}")

    def run_id(self, name: str) -> str:
        """A run has one condition, so a date or a given name needs the condition beside it."""
        suffix = condition_suffix(self.condition)
        return name.removesuffix(suffix) + suffix

    def baseline_run_id(self) -> str | None:
        """`baseline` may leave the condition out, so that one date serves every condition."""
        if self.baseline and self.run_id(self.baseline) in Archive(self.folder).finished():
            return self.run_id(self.baseline)
        return self.baseline

    def finished_runs(self) -> dict[str, Path]:
        return Archive(self.folder).finished() | self.watch_archive().finished()

    def watch_archive(self) -> Archive:
        return Archive(self.folder / "watch")

    def scenarios(self) -> list[Scenario]:
        return self.choices.plan().scenarios


def read_config(path: Path, only: Sequence[str] = ()) -> list[Job]:
    """Return a job for each [[models]] table, or for those named. Keys above the tables are their defaults."""
    defaults = read_toml(path)
    models = defaults.pop("models", None)
    if not (isinstance(models, list) and models and all(isinstance(each, dict) for each in models)):
        raise InputError(f'{path} lists no model. Add a line [[models]], and under it model = "NAME".')
    jobs: dict[str, Job] = {}
    place = "above the models"
    try:
        _check(defaults)
        if "publish" in defaults:
            defaults["publish"] = _place(defaults["publish"], path.parent)
        if not 0 <= defaults.get("total_budget", 0) < math.inf:
            raise InputError("total_budget must be a number of at least 0.")
        for number, table in enumerate(models, start=1):
            place = f"model {number}"
            _check(table)
            if misplaced := [key for key in _OF_THE_WHOLE if key in table]:
                raise InputError(f"{misplaced[0]} covers all models. Move it above the first [[models]].")
            job = _job(defaults | table, path.parent)
            if jobs.setdefault(job.folder.name.lower(), job) is not job:
                raise InputError(
                    f'An earlier model is also called {job.folder.name}. Give this one name = "..." or, if it is the '
                    'same model asked differently, condition = "...".'
                )
    except InputError as error:
        raise InputError(f"{path}, {place}: {in_keys(str(error))}") from error

    # MODEL stands for all of its conditions, and MODEL@CONDITION for one.
    names = {key: {job.settings.label, f"{job.settings.label}@{job.condition}"} for key, job in jobs.items()}
    if unknown := [name for name in only if not any(name in each for each in names.values())]:
        known = ", ".join(job.name for job in jobs.values())
        raise InputError(f"{path} has no model {unknown[0]!r}. Choose from {known}.")
    return [job for key, job in jobs.items() if not only or names[key].intersection(only)]


def _check(table: Mapping[str, Any]) -> None:
    for key, value in table.items():
        if key == "api_key":
            raise InputError("A key does not belong in a file. Put it in a variable, and name that with api_key_env.")
        if key not in _KEYS:
            close = get_close_matches(key, _KEYS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Use {', '.join(_KEYS)}."
            raise InputError(f"{key} is not a known key. {hint}")
        types, description = _KEYS[key]
        if type(value) not in types or (isinstance(value, str) and not value.strip()):
            raise InputError(f"{key} must be {description}.")


def _job(given: dict[str, Any], home: Path) -> Job:
    if "model" not in given:
        raise InputError('It has no model. Add model = "NAME", as the endpoint knows it.')
    if "temperature" in given:
        given["temperature"] = parse_temperature(given["temperature"])
    settings = Settings(**_arguments(Settings, given))
    given |= {key: home / Path(given[key]).expanduser() for key in _PATHS if key in given}
    given["map"] = {name: str(column) for name, column in given.get("map", {}).items()}
    policy = read_policy(given["policy"]) if "policy" in given else None
    if given.get("policy_only") and not policy:
        raise InputError('policy_only needs a policy. Add policy = "FILE".')
    if not given.get("policy_only"):
        given.pop("policy", None)  # narrowing unasked would hide drift in all that the policy leaves out
    limits, choices = Limits(**_arguments(Limits, given)), Choices(**_arguments(Choices, given))
    if "total_budget" in given and not limits.is_priced:
        raise InputError("total_budget needs every model's prices. Give input_price and output_price.")
    plan = choices.plan()
    series = file_stem(settings.label) + condition_suffix(plan.condition)
    folder = home / Path(given.get("responses", "responses")).expanduser() / series
    as_given = {key: given.get(key) for key in ("accept", "baseline", *_OF_THE_WHOLE)}
    watch = given.get("watch", False)
    return Job(
        settings,
        limits,
        choices,
        folder,
        condition=plan.condition,
        notes=plan.notes,
        watch=watch,
        policy=policy,
        **as_given,
    )


def _place(written: str, home: Path) -> str:
    from prism_bench.publish.target import Kind, Target  # slow to import

    target = Target(written)
    return written if target.kind is Kind.POSTGRESQL else str(home / target.path)


def _arguments(kind: type[Settings | Limits | Choices], given: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: given[each.name] for each in fields(kind) if each.name in given}
