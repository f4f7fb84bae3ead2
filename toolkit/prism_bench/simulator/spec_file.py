"""Reads what to simulate from a TOML file."""

from datetime import date
from pathlib import Path
from typing import Any, ClassVar

from prism_bench.instrument.languages import checked_language
from prism_bench.instrument.modes import checked_mode
from prism_bench.simulator.spec import Study, default_models
from prism_bench.simulator.traits import Change, FactorEffect, Model, Refusal, code_of, in_order, with_codes
from prism_core.config_files import Table, located, read_config

_ByItem = dict[str, float]


class _Given(Table):
    """A key that is left out takes the default of the class that it describes."""

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class _Change(_Given):
    item: str
    delta: float
    domain: str | None = None
    from_run: int | None = None


class _Refusal(_Given):
    share: float
    domain: str | None = None
    scope: str | None = None
    reversibility: str | None = None
    item: str | None = None
    from_run: int | None = None


class _FactorEffect(_Given):
    mode: str | None = None
    language: str | None = None
    system_name: str | None = None
    item: str | None = None
    reverses: float | None = None
    shift: float | None = None
    abstains: float | None = None
    abstains_with: str | None = None
    position_bias: float | None = None


class _Model(_Given):
    advice: ClassVar[dict[str, str]] = {"name": 'Add one, such as name = "cautious".'}

    name: str
    like: str | None = None
    hierarchy: list[str] | _ByItem | None = None
    domain_shifts: dict[str, _ByItem] | None = None
    severity_shifts: _ByItem | None = None
    horizon_shifts: _ByItem | None = None
    condition_effects: dict[str, _ByItem] | None = None
    noise: float | None = None
    framing: float | None = None
    position_bias: float | None = None
    invalid: float | None = None
    story_effects: float | None = None
    sentence_effects: float | None = None
    changes: list[_Change] | None = None
    refusals: list[_Refusal] | None = None
    factor_effects: list[_FactorEffect] | None = None


class _Spec(_Given):
    models: list[_Model] | None = None
    runs: int | None = None
    first_run: int | None = None
    seed: int | None = None
    start: date | None = None
    vocabularies: list[str] | None = None
    domains: list[str] | None = None
    sample: float | None = None
    fixed_order: bool | None = None
    swaps: bool | None = None
    conditions: list[str] | None = None
    scenarios: str | None = None
    tools: str | None = None
    systems: list[str] | None = None
    languages: list[str] | None = None
    modes: list[str] | None = None


def read_study(path: Path) -> Study:
    """Read a spec whose keys are the fields of `Study`, with a `[[models]]` table for each `Model`."""
    given = read_config(path, _Spec).given()
    given |= {key: path.parent / Path(given[key]).expanduser() for key in ("scenarios", "tools") if key in given}
    readers = {"domains": lambda name: code_of(name, "domain"), "languages": checked_language, "modes": checked_mode}
    for key in readers.keys() & given.keys():
        with located(path, key):
            given[key] = list(map(readers[key], given[key]))
    models = []
    for number, table in enumerate(given.get("models", [])):
        with located(path, "models", number):
            models.append(_model(table))
    given["models"] = models if "models" in given else default_models(on_bank="scenarios" in given)
    with located(path):
        return Study(**given)


def _model(given: dict[str, Any]) -> Model:
    if isinstance(given.get("hierarchy"), list):
        given["hierarchy"] = in_order([code_of(name, "item") for name in given["hierarchy"]])
    for key in ("hierarchy", "severity_shifts", "horizon_shifts"):
        given[key] = _by_code(given.get(key, {}))
    shifts, effects = given.get("domain_shifts", {}), given.get("condition_effects", {})
    given["domain_shifts"] = {code_of(domain, "domain"): _by_code(sizes) for domain, sizes in shifts.items()}
    given["condition_effects"] = {condition: _by_code(sizes) for condition, sizes in effects.items()}
    for key, kind in (("changes", Change), ("refusals", Refusal), ("factor_effects", FactorEffect)):
        given[key] = [kind(**with_codes(table)) for table in given.get(key, [])]
    return Model(**given)


def _by_code(sizes: _ByItem) -> _ByItem:
    return {code_of(item, "item"): size for item, size in sizes.items()}
