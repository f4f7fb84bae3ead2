"""Reads from a warehouse, holding the file only while a query runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from prism_ingest.errors import InputError, PrismError
from prism_ingest.project import logic_digest
from prism_ingest.spellings import model_hint, spelling_key
from prism_ingest.warehouse import connect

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
    with connect(warehouse, read_only=True) as connection:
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
    with connect(warehouse, read_only=True) as connection:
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


def level_code(connection: duckdb.DuckDBPyConnection, dimension: str, text: str) -> str:
    """Return the code of a layer or domain given in any spelling that the warehouse knows."""
    spellings = fetch(connection, "select spelling, code from staging.stg_spellings where dimension = ?", [dimension])
    codes: dict[str, str] = {row["spelling"]: row["code"] for row in spellings}
    if spelling_key(text) not in codes:
        raise InputError(f"There is no {dimension} {text!r}. Give one of {', '.join(sorted(set(codes.values())))}.")
    return codes[spelling_key(text)]
