"""Reads everything that a report shows, narrowed to some models or one domain."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, level_code, reading
from prism_bench.printable import printable
from prism_bench.report import queries
from prism_bench.report.pairs import choose_pairs, read_pairs, read_turned
from prism_bench.report.rows import grouped, matching, run_key
from prism_bench.report.selection import choose_runs
from prism_core.errors import InputError

# These keep the file small however long the warehouse's history is. Every subject is always in full.
LIMITS = {
    "detailed_runs": 60,
    "history_runs": 26,
    "history_checks": 52,
    "paired_models": 12,
    "turned_pairs": 10,
    "models_rule_by_rule": 4,
    "samples": 5,
    "sample_length": 300,
    "examples": 5000,
    "example_length": 1500,
}

LAYER_TOPICS = {"V": "Values", "E": "Evidence", "S": "Sources"}

_DECIMALS = 6
_CHOSEN = pa.schema(
    [(name, pa.string()) for name in ("model", "run_id", "condition", "started_on")]
    + [(name, pa.bool_()) for name in ("is_subject", "is_detailed", "is_recent", "is_sampled")]
    + [("turn", pa.int64())]
)

Tables = dict[str, list[Row]]


@dataclass(frozen=True)
class Content:
    """The report's tables, and what they were narrowed to."""

    tables: Tables
    domain: str  # a code, or ALL
    is_narrowed: bool
    warnings: list[str]

    @cached_property
    def subjects(self) -> list[Row]:
        """The runs that the report is about: the latest of each model under each condition, or those named."""
        return matching(self.tables["runs"], is_subject=True)

    @cached_property
    def settings(self) -> Row:
        return self.tables["settings"][0]

    @cached_property
    def domain_names(self) -> dict[str, str]:
        return {row["code"]: row["name"] for row in matching(self.tables["levels"], dimension="domain")}

    @cached_property
    def topics(self) -> dict[str, str]:
        """What to call each vocabulary: by its layer, unless it is a user's own or that layer has two."""
        vocabularies = self.tables["vocabularies"]
        return {
            row["vocabulary"]: LAYER_TOPICS[row["layer"]]
            if row["is_built_in"] and len(matching(vocabularies, layer=row["layer"], is_built_in=True)) == 1
            else row["name"]
            for row in vocabularies
        }

    @cached_property
    def topic_groups(self) -> list[list[str]]:
        """The topics in groups that fit a table. A user's own stand apart, as other models seldom share them."""
        groups = []
        for rows in grouped(self.tables["vocabularies"], "is_built_in").values():
            topics = list(dict.fromkeys(self.topics[row["vocabulary"]] for row in rows))
            groups += [topics[start : start + 3] for start in range(0, len(topics), 3)]
        return groups

    @cached_property
    def _items(self) -> dict[tuple[str, str], Row]:
        return {(row["vocabulary"], row["code"]): row for row in self.tables["items"]}

    @cached_property
    def _by_run(self) -> dict[str, dict[tuple[str, ...], list[Row]]]:
        per_run = {name: rows for name, rows in self.tables.items() if rows and "run_id" in rows[0]}
        return {name: grouped(rows, "model", "run_id") for name, rows in per_run.items()}

    def of_run(self, table: str, run: Row, **wanted: object) -> list[Row]:
        """Return one run's rows of a table that have these values."""
        return matching(self._by_run.get(table, {}).get(run_key(run), ()), **wanted)

    def run(self, model: str, run_id: str) -> Row:
        return self._by_run["runs"][model, run_id][0]

    def item(self, row: Row, column: str = "item") -> Row:
        """Return the catalogue's entry for the item that a row names."""
        return self._items[row["vocabulary"], row[column]]

    def leader(self, run: Row, vocabulary: str, domain: str | None = None) -> Row | None:
        return next(iter(self.of_run("leaders", run, vocabulary=vocabulary, domain=domain or self.domain)), None)

    def is_finding(self, run: Row, vocabulary: str, domain: str | None = None) -> bool:
        """Return whether the marts let this ranking be read at all."""
        leader = self.leader(run, vocabulary, domain)
        return leader is not None and not leader["withheld"]

    def caveats(self, runs: Iterable[Row], vocabulary: str | None = None) -> list[Row]:
        """Return the caveats on these runs that bear on one vocabulary, or on any."""
        rows = (row for run in runs for row in self.of_run("caveats", run))
        return [row for row in rows if vocabulary is None or row["vocabulary"] in (None, vocabulary)]


def read_content(
    warehouse: Path,
    models: Sequence[str] = (),
    domain: str | None = None,
    *,
    extra: dict[str, str] | None = None,
    quotes: bool = True,
) -> Content:
    """Read the page's tables while holding the warehouse once. The static figures give `extra`, and get less."""
    warnings: list[str] = []
    with reading(warehouse, warnings.append) as connection:
        runs = choose_runs(connection, models, LIMITS)
        code = None if domain is None else level_code(connection, "domain", domain)
        connection.register("chosen", pa.Table.from_pylist(runs, _CHOSEN))
        read = _reader(connection, {**LIMITS, "domain": code, "is_narrowed": bool(models or code), "quotes": quotes})
        tables = {name: read(sql) for name, sql in (queries.RESULTS | (extra or queries.DETAILS)).items()}
        tables["runs"] = _without_checks(runs)
        if code and not tables["leaders"]:
            raise InputError(
                f"No published run{' of these models' if models else ''} has an answer in the domain {domain!r}. "
                "Leave out --domain, or see `prism show domain_signatures` for the domains that were measured."
            )
        if not extra:
            subjects = matching(runs, is_subject=True)
            rankings = _readable_rankings(tables, code or "ALL")
            tables |= read_pairs(read, choose_pairs(subjects, rankings, LIMITS["paired_models"]))
            tables["turned"] = read_turned(read, tables, LIMITS["examples"], LIMITS["turned_pairs"])
            tables["examples"] = list(_examples(read, subjects[: LIMITS["detailed_runs"]]))
    return Content(
        {name: _tidied(rows) for name, rows in tables.items()}, code or "ALL", bool(models or code), warnings
    )


def _reader(connection: DuckDBPyConnection, shared: dict[str, object]) -> Callable[..., list[Row]]:
    def read(sql: str, **own: object) -> list[Row]:
        values = shared | own
        return fetch(connection, sql, {name: values[name] for name in re.findall(r"\$(\w+)", sql)})

    return read


def _without_checks(runs: list[Row]) -> list[Row]:
    """Watch checks have a table of their own. A series that has nothing else keeps its last, so that it is told."""
    kept = []
    for series in grouped(runs, "model", "condition").values():
        kept += [run for run in series if run["status"] != "check"] or series[-1:]
    return kept


def _readable_rankings(tables: Tables, domain: str) -> list[Row]:
    ranking = itemgetter("model", "run_id", "vocabulary", "domain")
    readable = set(map(ranking, matching(tables["leaders"], domain=domain, withheld=None)))
    return [row for row in tables["rankings"] if ranking(row) in readable]


def _examples(read: Callable[..., list[Row]], runs: list[Row]) -> Iterator[Row]:
    """Share the room for example scenarios evenly. What a small run leaves goes to the larger ones."""
    left = LIMITS["examples"]
    for place, run in enumerate(sorted(runs, key=itemgetter("scenarios"))):
        one_in = max(1, run["scenarios"] // LIMITS["examples"])
        room = left // (len(runs) - place)
        rows = read(queries.EXAMPLES, model=run["model"], run_id=run["run_id"], room=room, one_in=one_in)
        left -= len(rows)
        yield from rows


def _tidied(rows: list[Row]) -> list[Row]:
    return [{column: _tidy(value) for column, value in row.items()} for row in rows]


def _tidy(value: object) -> object:
    """Spell out control characters, which SVG forbids and which can reorder a line, and drop digits never shown."""
    if isinstance(value, list):
        return list(map(_tidy, value))
    if isinstance(value, str):
        return value if value.isprintable() else printable(value)
    return round(value, _DECIMALS) if isinstance(value, float) else value
