"""prism accept, drop, define, alias, set and baseline. Each stores a decision and then builds."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.building.build import build
from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.summary import tell_runs
from prism_bench.cli.terminal import say, show, working
from prism_bench.drift import latest_drift
from prism_bench.marts import query, series_name
from prism_bench.plurals import count
from prism_core.errors import InputError
from prism_core.storage.kept_open import kept_open
from prism_core.storage.warehouse import DEFAULT_PATH, require
from prism_ingest import decisions
from prism_ingest.names.catalogue import Definition, DefinitionError, read_definitions
from prism_ingest.options import Run

app = typer.Typer()


_NO_BASELINE = {
    "held": "is held, so it cannot be a baseline. `prism accept` it first.",
    "check": "is a watch check, so it cannot be a baseline. Name a full run: `prism show runs` lists them.",
}

Model = Annotated[str, typer.Argument(metavar="MODEL", help="The model, as `prism show runs` names it.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run id, as `prism show runs` gives it.")]
Build = Annotated[bool, typer.Option("--build/--no-build", help="Build the marts now, or leave it to `prism build`.")]


@app.command()
def accept(
    model: Model,
    run_id: RunId,
    reason: Annotated[str, typer.Option(help="Why the run can be trusted. It is shown beside the results.")],
    should_build: Build = True,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Publish a run that the quality gate holds. If more answers arrive, the quality gate looks at it again.

    Example: `prism accept my-model 2026-03 --reason "refusals are expected in defense"`
    """
    decisions.accept(warehouse, model, run_id, reason)
    say(f"Accepted {model}, run {run_id}.")
    _apply(warehouse, should_build, [(model, run_id)])


@app.command()
def drop(model: Model, run_id: RunId, should_build: Build = True, warehouse: WarehouseOption = DEFAULT_PATH) -> None:
    """Withdraw a run that was loaded by mistake. Loading its files again brings it back.

    Example: `prism drop my-model default`
    """
    decisions.drop(warehouse, model, run_id)
    say(f"Dropped {model}, run {run_id}.")
    _apply(warehouse, should_build, [])


@app.command()
def define(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A TOML file of domains and vocabularies.")],
    should_build: Build = True,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Add your own domains and vocabularies to the catalogue, for past and future files.

    Example: `prism define hospital.toml`, where that file holds

    ```toml
    domains = ["Radiology"]

    [vocabularies.hospital]
    layer = "V"
    items = ["Cost", { name = "Speed", definition = "A shorter wait" }]
    ```
    """
    definitions = read_definitions(file)
    _tell_if_new(warehouse)
    try:
        decisions.define(warehouse, definitions, _note)
    except DefinitionError as error:
        raise InputError(f"{file} contradicts the loaded files: {error} Nothing was stored.") from error
    say(f"Defined {_summary(definitions)}.")
    _apply(warehouse, should_build)


@app.command()
def alias(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The spelling in your files.")],
    code: Annotated[str, typer.Argument(metavar="CODE", help="An item, domain or other level, built in or your own.")],
    dimension: Annotated[
        str | None, typer.Option(help="For a code with two meanings, such as P: scope, reversibility, layer, ...")
    ] = None,
    should_build: Build = True,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Teach the warehouse a spelling, for past and future files.

    Example: `prism alias "Clinical care" MD`
    """
    _tell_if_new(warehouse)
    kind, code = decisions.add_alias(warehouse, text, code, dimension, _note)
    say(f"{text!r} is now read as the {kind} {code}.")
    _apply(warehouse, should_build)


@app.command("set")
def set_setting(
    name: Annotated[
        str,
        typer.Argument(metavar="NAME", help="; ".join(f"`{key}`: {why}" for key, why in decisions.SETTINGS.items())),
    ],
    value: Annotated[str, typer.Argument(metavar="VALUE", help="The new value, or `default`.")],
    should_build: Build = True,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Change a threshold for this warehouse.

    Example: `prism set min_validity 0.95`
    """
    _tell_if_new(warehouse)
    decisions.set_setting(warehouse, name, value)
    say(f"Set {name} to {value}.")
    _apply(warehouse, should_build)


@app.command()
def baseline(model: Model, run_id: RunId, warehouse: WarehouseOption = DEFAULT_PATH) -> None:
    """Measure drift from this run, so that a change that you accept raises no more alarms.

    It becomes the baseline of its own series: the model's runs under the same condition.

    Example: `prism baseline my-model 2026-04`
    """
    require(warehouse)
    with kept_open(warehouse):
        build(warehouse)  # only the gate can say whether the run is held; this does nothing if the marts are current
        runs = query(warehouse, "from marts.runs where model = ? and run_id = ?", [model, run_id])
        if runs and (objection := _NO_BASELINE.get(runs[0]["status"])):
            raise InputError(f"Run {run_id} of {model} {objection}")
        decisions.set_baseline(warehouse, model, run_id)
        condition = runs[0]["condition"]
        say(f"Run {run_id} is now the baseline of {series_name(model, condition)}.")
        _apply(warehouse, True, [])
        for line in latest_drift(warehouse, model, condition).sentences():
            show(line)


def _summary(definitions: list[Definition]) -> str:
    sizes = Counter(each.vocabulary for each in definitions)
    return ", ".join(
        f"the vocabulary {vocabulary} with {count(size, 'item')}" if vocabulary else count(size, "domain")
        for vocabulary, size in sizes.items()
    )


def _note(message: str) -> None:
    say(f"Note: {message}")


def _tell_if_new(warehouse: Path) -> None:
    if not warehouse.exists():
        say(f"Note: there is no warehouse at {warehouse}, so this starts a new one.")


def _apply(warehouse: Path, should_build: bool, runs: Collection[Run] | None = None) -> None:
    if not should_build:
        say("`prism build` brings the marts up to date.")
        return
    with working("Building the marts"):
        build(warehouse)
    tell_runs(warehouse, runs)
