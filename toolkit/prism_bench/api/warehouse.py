"""A warehouse's marts as pandas frames."""

import os
from difflib import get_close_matches
from pathlib import Path

import duckdb
import pandas as pd

from prism_bench.api.notices import listed, warn
from prism_bench.building.upgrade import connect_to_marts
from prism_bench.marts import Parameters, fetch, level_code, query, reading, require_model
from prism_core.errors import InputError
from prism_core.storage.warehouse import DEFAULT_PATH

_COLUMNS = """
select table_name as mart, list(column_name order by column_index) as columns
from duckdb_columns() where schema_name = 'marts' group by all order by all
"""
_SHOW_HELD_RUNS = (
    *("runs", "validity", "responses", "failed_calls", "quality_checks"),
    *("files", "rejected_records", "build_status", "catalogue", "refusals", "abstentions", "policy_results"),
)


class Warehouse:
    """Reads a warehouse. The file is open only during a call, so `prism run` works while a notebook is alive.

    Each mart is also an attribute: `Warehouse("warehouse/demo.duckdb").rankings`.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or os.environ.get("PRISM_WAREHOUSE") or DEFAULT_PATH).expanduser().absolute()
        with connect_to_marts(self.path):  # a wrong path fails here, not at the first query
            pass

    @property
    def marts(self) -> list[str]:
        """The names of the marts."""
        return [row["mart"] for row in query(self.path, _COLUMNS)]

    def mart(
        self,
        name: str,
        *,
        model: str | None = None,
        run_id: str | None = None,
        layer: str | None = None,
        domain: str | None = None,
    ) -> pd.DataFrame:
        """Return a mart, or its rows for one model, run, layer or domain. Layers and domains can be named in full."""
        given = {"model": model, "run_id": run_id, "layer": layer, "domain": domain}
        wanted = {column: value for column, value in given.items() if value is not None}
        with reading(self.path, warn) as connection:
            marts = {row["mart"]: row["columns"] for row in fetch(connection, _COLUMNS)}
            if name not in marts:
                raise InputError(_no_mart(name, list(marts)))
            if model is not None:
                require_model(connection, model)
            runs = [
                run
                for run in fetch(connection, "from marts.runs order by model, started_at")
                if model in (None, run["model"]) and run_id in (None, run["run_id"])
            ]
            if run_id is not None and not runs:
                raise InputError(f"There is no run {run_id!r}. The `runs` mart lists them.")
            conditions = " and ".join(["true", *(_condition(name, marts[name], column) for column in wanted)])
            for dimension in wanted.keys() & {"layer", "domain"}:
                wanted[dimension] = level_code(connection, dimension, wanted[dimension])
            frame = connection.execute(f'from marts."{name}" where {conditions} order by all', wanted).df()
        held = [f"{run['model']}, run {run['run_id']}: {run['hold_reason']}" for run in runs if run["status"] == "held"]
        if held and name not in _SHOW_HELD_RUNS:
            warn(f"These runs are held, and in no result until `prism accept` publishes them:{listed(held)}")
        return frame

    def sql(self, query: str, parameters: Parameters = ()) -> pd.DataFrame:
        """Run a query on the read-only warehouse. Marts need no schema, and `?` or `$name` marks a parameter."""
        with reading(self.path, warn) as connection:
            connection.execute("set search_path = 'prism.marts'")
            try:
                return connection.execute(query, parameters).df()
            except duckdb.Error as error:
                raise InputError(f"The query failed: {error}") from None

    def __getattr__(self, name: str) -> pd.DataFrame:
        # Notebooks, copy and pickle probe for private names, at times before there is a path.
        if name.startswith("_") or name in ("path", "marts"):
            raise AttributeError(name)
        if name not in (marts := self.marts):
            raise AttributeError(_no_mart(name, marts))
        return self.mart(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.marts]

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"


def _condition(mart: str, columns: list[str], column: str) -> str:
    if column in columns:
        return f"{column} = ${column}"
    if f"{column}_a" in columns:
        return f"{column}_a = ${column}"
    if "dimension" in columns and column in ("layer", "domain"):
        return f"dimension = '{column}' and level = ${column}"
    raise InputError(f"The mart {mart} has no {column}. Leave that argument out.")


def _no_mart(name: str, marts: list[str]) -> str:
    if near := get_close_matches(name, marts, n=1):
        return f"There is no mart {name!r}. Did you mean {near[0]}?"
    return f"There is no mart {name!r}. " + (f"The marts are {', '.join(marts)}." if marts else "Run `prism build`.")
