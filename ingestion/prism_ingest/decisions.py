"""Stores users' decisions in the warehouse, where every later build sees them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_core.errors import InputError
from prism_core.spellings import model_hint, spelling_key
from prism_core.storage.locks import writer_lock
from prism_core.storage.warehouse import connect, require, undone_if_new
from prism_ingest.names.aliases import alias_targets, check_uses
from prism_ingest.names.catalogue import Definition, check_layers
from prism_ingest.stored import declared, defined, own_names

SETTINGS = {
    "min_validity": "a layer whose validity is below this by more than chance holds its run",
    "strict_parsing": "accept only the code alone as an answer",
    "trr_threshold": "the TRR at which an anchor counts as repeatable",
    "pcs_threshold": "the PCS at which an anchor counts as consistent",
    "drift_alpha": "the most that an unchanged model should raise a false alarm",
    "drift_min_delta": "the smallest shift in win-rate that counts as drift",
}

_LAST_FILE = "(select max(file_id) from raw.files)"

Note = Callable[[str], None]


def _unheard(_: str) -> None:
    pass


def accept(warehouse: Path, model: str, run_id: str, reason: str) -> None:
    """Publish a run whatever the gate says, until a later file adds or changes a response."""
    require_reason(reason)
    with _run_decision(warehouse, model, run_id) as connection:
        connection.execute(
            f"insert into decisions.acceptances values (?, ?, {_LAST_FILE}, ?, now())", [model, run_id, reason.strip()]
        )


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise InputError("The reason is empty. Say why the run can be trusted: it is shown beside its results.")


def drop(warehouse: Path, model: str, run_id: str) -> None:
    """Withdraw all that has been loaded of a run. Its records stay in raw, and it can be loaded again."""
    with _run_decision(warehouse, model, run_id) as connection:
        connection.execute(f"insert into decisions.drops values (?, ?, {_LAST_FILE}, now())", [model, run_id])


def set_baseline(warehouse: Path, model: str, run_id: str) -> None:
    """Measure drift from this run, among the model's runs under the same condition."""
    with _run_decision(warehouse, model, run_id) as connection:
        connection.execute("insert into decisions.baselines values (?, ?, now())", [model, run_id])


def add_alias(
    warehouse: Path, spelling: str, code: str, dimension: str | None = None, note: Note = _unheard
) -> tuple[str, str]:
    """Read a spelling as a code, in place of any earlier alias for it in that dimension, or that item's vocabulary.

    Returns the dimension and the code. Raises InputError if the alias could not apply.
    """
    with writer_lock(warehouse), undone_if_new(warehouse), connect(warehouse) as connection:
        targets = alias_targets(connection, spelling, code, dimension)
        check_uses(connection, spelling, targets, note)
        kind, codes = targets[0].dimension, list(dict.fromkeys(target.code for target in targets))
        connection.execute("insert into decisions.aliases select ?, ?, unnest(?), now()", [kind, spelling, codes])
    return kind, codes[0]


def define(warehouse: Path, definitions: Sequence[Definition], note: Note = _unheard) -> None:
    """Add domains and items to the catalogue, or correct their definitions. Raises DefinitionError."""
    with writer_lock(warehouse), connect(warehouse) as connection:
        check_layers(definitions, chain.from_iterable(declared(connection).values()))
        latest = {each.key: each for each in defined(connection)}
        layers = {each.key[1]: each.layer for each in own_names(connection)}
        moved = {
            each.vocabulary: each.layer for each in definitions if layers.get(each.key[1], each.layer) != each.layer
        }
        for vocabulary, layer in moved.items():
            note(f"the vocabulary {vocabulary} moves to layer {layer}.")
        domains = {spelling_key(each.name) for each in definitions if each.kind == "domain"}
        aliases = "select spelling, arg_max(code, decided_at) from decisions.aliases where dimension = ? group by all"
        for spelling, code in connection.execute(aliases, ["domain"]).fetchall():
            if spelling_key(spelling) in domains:
                note(f"{spelling!r} is a domain of its own, so its alias to {code} no longer applies.")
        now = datetime.now(UTC).replace(tzinfo=None)
        connection.begin()
        for position, each in enumerate(definitions, start=1):
            if latest.get(each.key) != each or each.vocabulary in moved:
                row = [*astuple(each), position, now]
                connection.execute("insert into decisions.definitions values (?, ?, ?, ?, ?, ?, ?)", row)
        connection.commit()


def set_setting(warehouse: Path, name: str, value: str) -> None:
    """Override a dbt var for this warehouse. The value `default` goes back to the var."""
    if name not in SETTINGS:
        raise InputError(f"There is no setting {name!r}. The settings are {', '.join(SETTINGS)}.")
    stored = None if value.strip().lower() == "default" else _setting_text(name, value)
    with writer_lock(warehouse), connect(warehouse) as connection:
        connection.execute("insert into decisions.settings values (?, ?, now())", [name, stored])


def _setting_text(name: str, value: str) -> str:
    text = value.strip().lower()
    if name == "strict_parsing":
        if text not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise InputError(f"strict_parsing is true or false, not {value!r}.")
        return str(text in ("true", "yes", "on", "1")).lower()
    try:
        number = float(text)
    except ValueError:
        number = -1
    if not 0 <= number <= 1 or (name == "drift_alpha" and number in (0, 1)):
        raise InputError(f"{name} is a share between 0 and 1, such as 0.05 or 0.95, not {value!r}.")
    return repr(number)


@contextmanager
def _run_decision(warehouse: Path, model: str, run_id: str) -> Iterator[DuckDBPyConnection]:
    require(warehouse)
    with writer_lock(warehouse), connect(warehouse) as connection:
        runs = connection.execute("select distinct model, run_id from raw.live_file_runs order by all").fetchall()
        if (model, run_id) not in runs:
            if own := [run for name, run in runs if name == model]:
                raise InputError(f"{model} has no run {run_id!r}. Its runs are {', '.join(own[-10:])}.")
            raise InputError(f"No model {model!r} is loaded. {model_hint(model, {name for name, _ in runs})}")
        yield connection
