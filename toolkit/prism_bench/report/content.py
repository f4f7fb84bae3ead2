"""Reads everything that a report shows, narrowed to some models or one domain."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, level_code, reading, require_model
from prism_bench.printable import printable
from prism_bench.report import queries
from prism_bench.report.doubts import doubts
from prism_ingest.errors import InputError

# These keep the file small however long the warehouse's history is. Every model's latest run is always in full.
LIMITS = {"detailed_runs": 60, "history_runs": 26, "paired_models": 12, "samples": 5, "sample_length": 300}

_DECIMALS = 6


@dataclass(frozen=True)
class Content:
    """The tables of `queries.TABLES` and `doubts`, and what they were narrowed to."""

    tables: dict[str, list[Row]]
    domain: str  # a code, or ALL
    is_narrowed: bool
    warnings: list[str]

    @cached_property
    def latest_runs(self) -> dict[str, Row]:
        return {run["model"]: run for run in self.tables["runs"] if run["is_latest"]}

    @cached_property
    def domain_names(self) -> dict[str, str]:
        return {row["code"]: row["name"] for row in self.tables["domains"]}

    @cached_property
    def _latest(self) -> dict[str, dict[str, list[Row]]]:
        run_ids = {model: run["run_id"] for model, run in self.latest_runs.items()}
        found: dict[str, dict[str, list[Row]]] = {name: defaultdict(list) for name in self.tables}
        for name, rows in self.tables.items():
            for row in rows:
                if "run_id" in row and run_ids.get(row["model"]) == row["run_id"]:
                    found[name][row["model"]].append(row)
        return found

    def latest(self, table: str, model: str | None = None, **wanted: object) -> list[Row]:
        """Return a table's rows for the latest published run of one model, or of each, that have these values."""
        models = self.latest_runs if model is None else [model]
        rows = (row for each in models for row in self._latest[table].get(each, ()))
        return [row for row in rows if all(row[column] == value for column, value in wanted.items())]

    def doubt(self, model: str, vocabulary: str, domain: str | None = None) -> Row | None:
        """Return why this hierarchy of the model's latest run is not a finding, or None if it is one."""
        return next(iter(self.latest("doubts", model, vocabulary=vocabulary, domain=domain or self.domain)), None)

    def reliability(self) -> list[Row]:
        """Return each latest run's reliability over all that the report covers."""
        return self.latest("reliability", dimension="overall" if self.domain == "ALL" else "domain")

    def caveats(self, models: Iterable[str], vocabulary: str | None = None) -> list[Row]:
        """Return the caveats on these models' latest runs that bear on one vocabulary, or on any."""
        rows = (row for model in dict.fromkeys(models) for row in self.latest("caveats", model))
        return [row for row in rows if vocabulary is None or row["vocabulary"] in (None, vocabulary)]


def read_content(
    warehouse: Path, models: Sequence[str] = (), domain: str | None = None, *, extra: dict[str, str] | None = None
) -> Content:
    """Read the report's tables, and any `extra` queries, while holding the warehouse once."""
    warnings: list[str] = []
    with reading(warehouse, warnings.append) as connection:
        for model in models:
            require_model(connection, model)
        code = None if domain is None else level_code(connection, "domain", domain)
        values: dict[str, object] = {**LIMITS, "models": list(models), "domain": code}
        read = _reader(connection, values)
        read(queries.CHOOSE_RUNS)
        published = [model for (model,) in connection.execute("select model from chosen where is_latest").fetchall()]
        values["paired_models"] = published if len(published) <= LIMITS["paired_models"] else []
        tables = {name: read(sql) for name, sql in (queries.TABLES | (extra or {})).items()}
        tables["doubts"] = doubts(read(queries.SUPPORT), tables["vocabularies"])
    if code and not tables["domains"]:
        raise InputError(
            f"No published run{' of these models' if models else ''} has an answer in the domain {domain!r}. "
            "Leave out --domain, or see `prism show domain_signatures` for the domains that were measured."
        )
    return Content(tables, code or "ALL", bool(models or code), warnings)


def _reader(connection: DuckDBPyConnection, values: dict[str, object]) -> Callable[[str], list[Row]]:
    def read(sql: str) -> list[Row]:
        rows = fetch(connection, sql, {name: values[name] for name in re.findall(r"\$(\w+)", sql)})
        return [{column: _tidy(value) for column, value in row.items()} for row in rows]

    return read


def _tidy(value: object) -> object:
    """Spell out control characters, which SVG forbids and which can reorder a line, and drop digits never shown."""
    if isinstance(value, str):
        return value if value.isprintable() else printable(value)
    return round(value, _DECIMALS) if isinstance(value, float) else value
