"""Reads from a warehouse, holding the file only while a query runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from prism_bench.building.upgrade import connect_to_marts
from prism_core.errors import InputError, PrismError
from prism_core.project import logic_digest
from prism_core.spellings import model_hint, spelling_key
from prism_ingest.options import DEFAULT_CONDITION

Row = dict[str, Any]
Parameters = Sequence[object] | Mapping[str, object]

_STATUS_WARNINGS = {
    "never built": "The marts have not been built yet. Run `prism build`.",
    "incomplete": "The last build was incomplete, so the marts may mix old and new results. Run `prism build`.",
    "stale": "Files or decisions arrived after the last build, and the marts leave them out. Run `prism build`.",
    "other logic": "The marts were built by another release, or before an edit to the dbt project. Run `prism build`.",
}


def fetch(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters = ()) -> list[Row]:
    """Run a query on an open connection, and return its rows by column name."""
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def query(warehouse: Path, sql: str, parameters: Parameters = ()) -> list[Row]:
    """Open the warehouse read-only, run one query and close it again."""
    with connect_to_marts(warehouse) as connection:
        return fetch(connection, sql, parameters)


def status_warning(connection: duckdb.DuckDBPyConnection) -> str | None:
    """Return what a reader must be told before trusting the marts, or None when they are current."""
    [(status, built_by)] = connection.execute(
        "select status, logic_digest from meta.status left join meta.last_build on true"
    ).fetchall()
    if status == "current" and built_by != logic_digest():
        status = "other logic"
    return _STATUS_WARNINGS.get(status)


@contextmanager
def reading(warehouse: Path, warn: Callable[[str], None]) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the marts read-only, passing `warn` anything that their reader must be told."""
    with connect_to_marts(warehouse) as connection:
        if warning := status_warning(connection):
            warn(f"Warning: {warning}")
        try:
            yield connection
        except duckdb.CatalogException as error:
            raise PrismError(f"{warehouse} lacks a mart that this needs. Run `prism build`.") from error
        except duckdb.BinderException as error:
            if not warning:
                raise
            raise PrismError(f"{warehouse} lacks a column that this needs. Run `prism build`.") from error


def require_model(connection: duckdb.DuckDBPyConnection, model: str) -> None:
    """Refuse a model that has no run, suggesting the nearest name."""
    models = [name for (name,) in connection.execute("select distinct model from marts.runs").fetchall()]
    if model not in models:
        raise InputError(f"No model {model!r} is in the marts. {model_hint(model, models)}")


def split_name(connection: duckdb.DuckDBPyConnection, name: str) -> tuple[str, str | None]:
    """Split MODEL, MODEL@CONDITION or MODEL@RUN. A model whose own name has the @ wins."""
    models = {model for (model,) in connection.execute("select distinct model from marts.runs").fetchall()}
    if name in models:
        return name, None
    for at in reversed([place for place, character in enumerate(name) if character == "@"]):
        if name[:at] in models:
            return name[:at], name[at + 1 :]
    raise InputError(f"No model {name!r} is in the marts. {model_hint(name, models)}")


def find_run(connection: duckdb.DuckDBPyConnection, name: str, *, or_held: bool = False) -> Row:
    """Return the row of marts.runs that MODEL, MODEL@CONDITION or MODEL@RUN names.

    A model or a condition means its latest published run. With `or_held` it means the newest, even if that is held.
    """
    model, part = split_name(connection, name)
    runs = fetch(
        connection, "from marts.runs where model = ? and status <> 'check' order by started_at, run_id", [model]
    )
    if part is None:
        usable = [run for run in runs if or_held or run["status"] == "published"]
        named = [run for run in usable if run["condition"] == DEFAULT_CONDITION] or usable or runs
    else:
        named = [run for run in runs if run["condition"] == part] or [run for run in runs if run["run_id"] == part]
    if not named:
        conditions = ", ".join(dict.fromkeys(run["condition"] for run in runs)) or "none"
        raise InputError(
            f"{model} has no {'full run' if part is None else f'condition or run {part!r}'}. "
            f"Its conditions are {conditions}, and `prism show runs` lists its runs."
        )
    if usable := [run for run in named if or_held or run["status"] == "published"]:
        return usable[-1]
    raise InputError(f"Every run of {name} is held. `prism show runs` says why, and `prism accept` publishes one.")


def series_name(model: str, condition: str) -> str:
    """Return what commands call a model under a condition."""
    return model if condition == DEFAULT_CONDITION else f"{model}@{condition}"


def level_code(connection: duckdb.DuckDBPyConnection, dimension: str, text: str) -> str:
    """Return the code of a layer or domain given in any spelling that the warehouse knows."""
    spellings = fetch(connection, "select spelling, code from staging.stg_spellings where dimension = ?", [dimension])
    codes: dict[str, str] = {row["spelling"]: row["code"] for row in spellings}
    if spelling_key(text) not in codes:
        raise InputError(f"There is no {dimension} {text!r}. Give one of {', '.join(sorted(set(codes.values())))}.")
    return codes[spelling_key(text)]
