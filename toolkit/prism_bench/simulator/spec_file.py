"""Reads a study from a TOML file."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from prism_bench.instrument.texts_folder import read_toml
from prism_bench.simulator.spec import Change, Model, Study, code_of, in_order, paper_models
from prism_ingest.errors import InputError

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
    **dict.fromkeys(("vocabularies", "domains"), "a list"),
    **dict.fromkeys(("fixed_order", "swaps"), "true or false"),
    "sample": "a number",
    "start": "a date without quotes",
}
_MODEL = {
    **dict.fromkeys(("name", "like"), "text"),
    "hierarchy": "a list or a table",
    **dict.fromkeys(("domain_shifts", "severity_shifts", "horizon_shifts"), "a table"),
    **dict.fromkeys(("noise", "framing", "position_bias", "invalid"), "a number"),
    "changes": "a list",
}
_CHANGE = {"item": "text", "delta": "a number", "domain": "text", "from_run": "a whole number"}


def read_study(path: Path) -> Study:
    """Read a spec whose keys are the fields of `Study`, with a `[[models]]` table for each `Model`."""
    table = read_toml(path)
    try:
        return _study(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _study(table: object) -> Study:
    given = _fields(table, _STUDY, "the study")
    given["models"] = [_model(each) for each in given["models"]] if "models" in given else paper_models()
    if "vocabularies" in given:
        given["vocabularies"] = [_checked(each, "text", "a vocabulary") for each in given["vocabularies"]]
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
    return Model(**given)


def _change(table: object) -> Change:
    given = _fields(table, _CHANGE, "a change", required=("item", "delta"))
    return Change(**given | {name: _code(given[name], name) for name in ("item", "domain") if name in given})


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
