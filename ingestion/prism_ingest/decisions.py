"""Stores users' decisions in the warehouse, where every later build sees them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_ingest.errors import InputError
from prism_ingest.locks import writer_lock
from prism_ingest.project import read_seed
from prism_ingest.spellings import Spelling, model_hint, seed_spellings, spelling_key
from prism_ingest.warehouse import connect, require

SETTINGS = {
    "min_validity": "a layer whose validity is below this by more than chance holds its run",
    "strict_parsing": "accept only the code alone as an answer",
    "trr_threshold": "the TRR at which an anchor counts as repeatable",
    "pcs_threshold": "the PCS at which an anchor counts as consistent",
    "drift_alpha": "the most that an unchanged model should raise a false alarm",
    "drift_min_delta": "the smallest shift in win-rate that counts as drift",
}

_LAST_FILE = "(select max(file_id) from raw.files)"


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
    """Measure the model's drift from this run."""
    with _run_decision(warehouse, model, run_id) as connection:
        connection.execute("insert into decisions.baselines values (?, ?, now())", [model, run_id])


def add_alias(warehouse: Path, spelling: str, code: str, dimension: str | None = None) -> tuple[str, str]:
    """Read a spelling as a code, in place of any earlier alias for it in that dimension, or that item's vocabulary.

    Returns the dimension and the code.
    """
    kind, code = _find_code([each for each in seed_spellings() if dimension in (None, each.dimension)], code)
    key = spelling_key(spelling)
    if not key or (kind == "item" and key in ("a", "b")):
        raise InputError(f"{spelling!r} cannot be an alias: it needs a letter or digit, and A and B mean the options.")
    meanings = {each.code for each in seed_spellings() if (each.dimension, spelling_key(each.spelling)) == (kind, key)}
    if kind == "item":  # a spelling can mean one thing in each vocabulary
        own = {row["vocabulary"] for row in read_seed("items") if row["code"] == code}
        meanings &= {row["code"] for row in read_seed("items") if row["vocabulary"] in own}
    if meanings - {code}:
        raise InputError(f"{spelling!r} already means the {kind} {min(meanings)}. Mend the file instead.")
    with writer_lock(warehouse), connect(warehouse) as connection:
        connection.execute("insert into decisions.aliases values (?, ?, ?, now())", [kind, spelling, code])
    return kind, code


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


def _find_code(known: list[Spelling], wanted: str) -> tuple[str, str]:
    found = {(kind, code) for kind, _, code in known if code == wanted} or {
        (kind, code) for kind, spelling, code in known if spelling_key(spelling) == spelling_key(wanted)
    }
    if len(found) > 1:
        choices = " or ".join(f"{code} with --dimension {kind}" for kind, code in sorted(found))
        raise InputError(f"{wanted!r} could mean more than one thing. Give {choices}.")
    if not found:
        raise InputError(
            f"{wanted!r} is not a known code. List them with "
            '`prism sql "select * from seeds.items"` or `prism sql "select * from seeds.levels"`.'
        )
    return found.pop()


@contextmanager
def _run_decision(warehouse: Path, model: str, run_id: str) -> Iterator[DuckDBPyConnection]:
    require(warehouse)
    with writer_lock(warehouse), connect(warehouse) as connection:
        runs = connection.execute(
            """select distinct model, run_id from raw.file_runs
            anti join decisions.drops as drops
                on file_runs.model = drops.model and file_runs.run_id = drops.run_id and file_id <= through_file_id
            order by all"""
        ).fetchall()
        if (model, run_id) not in runs:
            if own := [run for name, run in runs if name == model]:
                raise InputError(f"{model} has no run {run_id!r}. Its runs are {', '.join(own[-10:])}.")
            raise InputError(f"No model {model!r} is loaded. {model_hint(model, {name for name, _ in runs})}")
        yield connection
