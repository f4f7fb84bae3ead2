"""Reads a study from a TOML file."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from prism_bench.simulator.spec import Change, Model, Refusal, Study, code_of, in_order, paper_models
from prism_core.edited_files import read_toml
from prism_core.errors import InputError

_KINDS: Mapping[str, tuple[type, ...]] = {
    "text": (str,),
    "a whole number": (int,),
    "a number": (int, float),
    "true or false": (bool,),
    "a date without quotes": (date,),
    "a list": (list,),
    "a table": (dict,),
    "a list or a table": (list, dict),
}
_STUDY = {
    "models": "a list",
    **dict.fromkeys(("runs", "first_run", "seed"), "a whole number"),
    **dict.fromkeys(("vocabularies", "domains", "conditions"), "a list"),
    **dict.fromkeys(("fixed_order", "swaps"), "true or false"),
    "sample": "a number",
    "start": "a date without quotes",
}
_MODEL = {
    **dict.fromkeys(("name", "like"), "text"),
    "hierarchy": "a list or a table",
    **dict.fromkeys(("domain_shifts", "severity_shifts", "horizon_shifts", "condition_effects"), "a table"),
    **dict.fromkeys(("noise", "framing", "position_bias", "invalid", "story_effects", "sentence_effects"), "a number"),
    **dict.fromkeys(("changes", "refusals"), "a list"),
}
_CHANGE = {"item": "text", "delta": "a number", "domain": "text", "from_run": "a whole number"}
_PLACES = ("domain", "scope", "reversibility", "item")
_REFUSAL = {"share": "a number", **dict.fromkeys(_PLACES, "text"), "from_run": "a whole number"}


def read_study(path: Path) -> Study:
    """Read a spec whose keys are the fields of `Study`, with a `[[models]]` table for each `Model`."""
    table = read_toml(path)
    try:
        return _study(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_refusal(table: object) -> Refusal:
    """Read a table whose keys are the fields of `Refusal`, with names or codes."""
    return Refusal(**_coded(_fields(table, _REFUSAL, "a refusal", required=("share",))))


def _study(table: object) -> Study:
    given = _fields(table, _STUDY, "the study")
    given["models"] = [_model(each) for each in given["models"]] if "models" in given else paper_models()
    for name, entry in (("vocabularies", "a vocabulary"), ("conditions", "a condition")):
        if name in given:
            given[name] = [_checked(each, "text", entry) for each in given[name]]
    if "domains" in given:
        given["domains"] = [_code(each, "domain") for each in given["domains"]]
    return Study(**given)


def _model(table: object) -> Model:
    given = _fields(table, _MODEL, "a model", required=("name",))
    if isinstance(given.get("hierarchy"), list):
        given["hierarchy"] = in_order([_code(each, "item") for each in given["hierarchy"]])
    for name in ("hierarchy", "severity_shifts", "horizon_shifts"):
        given[name] = _by_item(given.get(name, {}), name)
    given["domain_shifts"] = {
        _code(domain, "domain"): _by_item(shifts, f"domain_shifts.{domain}")
        for domain, shifts in given.get("domain_shifts", {}).items()
    }
    given["changes"] = [_change(each) for each in given.get("changes", [])]
    given["refusals"] = [read_refusal(each) for each in given.get("refusals", [])]
    given["condition_effects"] = {
        condition: _by_item(effects, f"condition_effects.{condition}")
        for condition, effects in given.get("condition_effects", {}).items()
    }
    return Model(**given)


def _change(table: object) -> Change:
    return Change(**_coded(_fields(table, _CHANGE, "a change", required=("item", "delta"))))


def _coded(given: dict[str, Any]) -> dict[str, Any]:
    return given | {name: _code(given[name], name) for name in _PLACES if name in given}


def _by_item(table: object, name: str) -> dict[str, float]:
    return {
        _code(item, "item"): _checked(size, "a number", f"{name}.{item}")
        for item, size in _checked(table, "a table", name).items()
    }


def _code(value: object, dimension: str) -> str:
    return code_of(_checked(value, "text", f"each {dimension}"), dimension)


def _fields(table: object, kinds: Mapping[str, str], owner: str, required: tuple[str, ...] = ()) -> dict[str, Any]:
    given = _checked(table, "a table", owner)
    if unknown := [name for name in given if name not in kinds]:
        raise InputError(f"{owner} has no setting {unknown[0]!r}. Use {', '.join(kinds)}.")
    if missing := [name for name in required if name not in given]:
        raise InputError(f"{owner} lacks its {missing[0]}. Add it.")
    return {name: _checked(value, kinds[name], name) for name, value in given.items()}


def _checked(value: Any, kind: str, name: str) -> Any:
    if type(value) not in _KINDS[kind]:
        raise InputError(f"{name} must be {kind}, not {value!r}.")
    return value
