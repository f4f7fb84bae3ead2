"""Reads the TOML file that lists the models. Every fault is found before anything is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from prism_bench.collector import Limits, Settings
from prism_bench.collector.advice import in_keys
from prism_bench.collector.records import file_stem
from prism_bench.collector.settings import parse_temperature
from prism_bench.instrument import Instrument, Scenario, Selection
from prism_bench.instrument.texts_folder import read_toml
from prism_ingest.errors import InputError

_TEXT = ((str,), "some text in quotes")
_WHOLE = ((int,), "a whole number")
_NUMBER = ((int, float), "a number")
_WORDS = ((list, str), 'a list such as ["a", "b"]')

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(("model", "name", "provider", "base_url", "api_key_env", "token_parameter"), _TEXT),
    **dict.fromkeys(("responses", "texts", "accept", "baseline"), _TEXT),
    **dict.fromkeys(("max_tokens", "concurrency", "retries"), _WHOLE),
    **dict.fromkeys(("sample", "requests_per_minute", "timeout", "input_price", "output_price", "budget"), _NUMBER),
    **dict.fromkeys(("layers", "vocabularies", "domains"), _WORDS),
    "temperature": ((int, float, str), 'a number, or "none"'),
    "parameters": ((dict,), 'a table such as { reasoning_effort = "low" }'),
}


@dataclass(frozen=True)
class Job:
    """One model of the config."""

    settings: Settings
    limits: Limits
    instrument: Instrument
    selection: Selection
    folder: Path
    accept: str | None
    baseline: str | None

    def scenarios(self) -> list[Scenario]:
        return self.instrument.scenarios(self.selection)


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
        for number, table in enumerate(models, start=1):
            place = f"model {number}"
            _check(table)
            job = _job(defaults | table, path.parent)
            if jobs.setdefault(job.folder.name.lower(), job) is not job:
                raise InputError(f'An earlier model is also called {job.folder.name}. Give this one name = "...".')
    except InputError as error:
        raise InputError(f"{path}, {place}: {in_keys(str(error))}") from error

    names = [job.settings.label for job in jobs.values()]
    if unknown := [name for name in only if name not in names]:
        raise InputError(f"{path} has no model {unknown[0]!r}. Choose from {', '.join(names)}.")
    return [job for job in jobs.values() if not only or job.settings.label in only]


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
    layers, vocabularies, domains = (given.get(key, ()) for key in ("layers", "vocabularies", "domains"))
    selection = Selection.parse(layers, vocabularies, domains, given.get("sample", 1.0))
    instrument = Instrument(home / Path(given["texts"]).expanduser() if "texts" in given else None)
    folder = home / Path(given.get("responses", "responses")).expanduser() / file_stem(settings.label)
    limits = Limits(**_arguments(Limits, given))
    job = Job(settings, limits, instrument, selection, folder, given.get("accept"), given.get("baseline"))
    job.scenarios()  # fails now if the sample or the texts do not fit
    return job


def _arguments(kind: type[Settings | Limits], given: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}
