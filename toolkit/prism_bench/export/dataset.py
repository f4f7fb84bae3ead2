"""Exports responses and marts, with their Croissant metadata and dataset card."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.export.card import dataset_card
from prism_bench.export.contents import costly_pairs, hide_folders, mart_query
from prism_bench.export.croissant import metadata
from prism_bench.export.descriptions import Description, mart_descriptions
from prism_bench.export.facts import Facts, current_marts
from prism_bench.export.folder import CARD, METADATA, drafting
from prism_bench.export.options import About, ExportReport, FileFormat
from prism_bench.export.readings import READINGS, READINGS_DESCRIPTION
from prism_bench.export.records import SortedRuns, record_description, sort_runs
from prism_bench.export.replay import DEFINITIONS, definitions_toml, replay_commands
from prism_bench.export.tables import Table, column_types, write_query


def export_dataset(
    warehouse: Path,
    folder: Path,
    about: About,
    formats: Collection[FileFormat] = (),
    *,
    replace: bool = False,
    all_pairs: bool = False,
) -> ExportReport:
    """Write the dataset in these formats, or in all of them."""
    chosen = [form for form in FileFormat if form in formats or not formats]
    marts = mart_descriptions()
    with current_marts(warehouse) as (connection, facts), drafting(folder, replace=replace) as draft:
        left_out, notes = ([], []) if all_pairs else costly_pairs(facts)
        hide_folders(connection)
        runs = sort_runs(connection, facts.runs, draft.scratch)
        tables = [_write(connection, draft.folder, "responses", runs.records(), record_description(marts), chosen)]
        if connection.execute(f"from ({READINGS}) limit 1").fetchall():
            tables.append(_write(connection, draft.folder, "readings", READINGS, READINGS_DESCRIPTION, chosen))
        for name in (name for name in marts if name not in left_out):
            with _repeatable(connection, name):
                query = _mart_query(connection, name, facts, runs, draft.scratch)
                tables.append(_write(connection, draft.folder, f"marts/{name}", query, marts[name], chosen))
        described = metadata(about, facts, tables, chosen, draft)
        draft.write(METADATA, json.dumps(described, indent=2, ensure_ascii=False) + "\n")
        if definitions := definitions_toml(connection):
            draft.write(DEFINITIONS, definitions)
        commands = replay_commands(connection)
        draft.write(CARD, dataset_card(about, facts, tables, chosen, commands, runs.stamped, left_out))
        notes += facts.notes()
        if about.license is None:
            notes.append("No licence is stated. Before you publish, give one with --license, such as CC-BY-4.0.")
        return draft.report(notes)


@contextmanager
def _repeatable(connection: DuckDBPyConnection, mart: str) -> Iterator[None]:
    """A view that adds up fractions does so on one thread, since their order changes the last digit."""
    if mart != "responses" and "DOUBLE" in column_types(connection, f"marts.{mart}").values():
        connection.execute("set threads = 1")
    yield
    connection.execute("reset threads")


def _mart_query(connection: DuckDBPyConnection, name: str, facts: Facts, runs: SortedRuns, scratch: Path) -> str:
    if name == "responses":  # already read, for the records
        return runs.responses(list(column_types(connection, "marts.responses")))
    return mart_query(connection, name, facts, scratch)


def _write(
    connection: DuckDBPyConnection,
    folder: Path,
    stem: str,
    query: str,
    description: Description,
    formats: Sequence[FileFormat],
) -> Table:
    rows = 0
    for form in formats:
        rows = write_query(connection, query, folder / f"{stem}.{form}", form, marks_escapes="/" not in stem)
    return Table(stem, description, column_types(connection, query), rows)
