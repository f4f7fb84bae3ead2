"""Exports responses and marts, with their Croissant metadata and dataset card."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.export.card import dataset_card
from prism_bench.export.croissant import metadata
from prism_bench.export.descriptions import Description, mart_descriptions
from prism_bench.export.facts import current_marts
from prism_bench.export.folder import CARD, METADATA, drafting
from prism_bench.export.options import About, ExportReport, FileFormat
from prism_bench.export.records import SortedRuns, hide_folders, record_description, sort_runs
from prism_bench.export.replay import replay_commands
from prism_bench.export.tables import Table, column_types, write_query


def export_dataset(
    warehouse: Path, folder: Path, about: About, formats: Collection[FileFormat] = (), *, replace: bool = False
) -> ExportReport:
    """Write the dataset in these formats, or in all of them."""
    chosen = [form for form in FileFormat if form in formats or not formats]
    marts = mart_descriptions()
    with current_marts(warehouse) as (connection, facts), drafting(folder, replace=replace) as draft:
        hide_folders(connection)
        runs = sort_runs(connection, facts.runs, draft.scratch)
        queries = {"responses": (runs.records(), record_description(marts))}
        queries |= {f"marts/{name}": (_mart_query(connection, name, runs), marts[name]) for name in marts}
        tables = [_write(connection, draft.folder, stem, *each, chosen) for stem, each in queries.items()]
        described = metadata(about, facts, tables, chosen, draft)
        draft.write(METADATA, json.dumps(described, indent=2, ensure_ascii=False) + "\n")
        draft.write(CARD, dataset_card(about, facts, tables, chosen, replay_commands(connection), runs.stamped))
        notes = facts.notes()
        if about.license is None:
            notes.append("No licence is stated. Before you publish, give one with --license, such as CC-BY-4.0.")
        return draft.report(notes)


def _mart_query(connection: DuckDBPyConnection, name: str, runs: SortedRuns) -> str:
    columns = list(column_types(connection, f"from marts.{name}"))
    if name == "responses":
        return runs.responses(columns)
    renamed = "replace (public_name(source_file) as source_file)" if "source_file" in columns else ""
    return f"select * {renamed} from marts.{name} order by all"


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
        rows = write_query(connection, query, folder / f"{stem}.{form}", form, marks_escapes=stem == "responses")
    return Table(stem, description, column_types(connection, query), rows)
