"""Chooses what a publication holds, and hands it to the writer for its kind of place."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from prism_bench.export.contents import costly_pairs, hide_folders, mart_query, read_parts
from prism_bench.export.descriptions import Description, mart_descriptions
from prism_bench.export.facts import Facts, current_marts
from prism_bench.export.options import FileFormat
from prism_bench.export.tables import column_types, write_query
from prism_bench.publish import to_duckdb, to_parquet
from prism_bench.publish.staged import LISTING, StagedTable
from prism_bench.publish.target import Kind, Target
from prism_core.errors import PrismError
from prism_core.storage.warehouse import sql_text

# Columns that hold what a model said, or can quote it.
TEXT_COLUMNS = {
    "failed_calls": ("error", "extra"),
    "rejected_records": ("reason", "record_text"),
    "scenario_results": ("answer_a_first", "answer_b_first"),
    "turned_scenarios": ("answer_a", "answer_b"),
}
_LISTING = Description(
    "One row per mart of this publication. `prism publish` replaces them all together.",
    {
        "mart": "The mart's name.",
        "row_count": "Its number of rows.",
        "published_at": "When it was published, in UTC.",
        "published_by": "The release that published it.",
    },
)


@dataclass(frozen=True)
class PublishReport:
    place: str
    """Where the marts are, without credentials."""
    marts: int
    rows: int
    notes: tuple[str, ...]

    def sentence(self) -> str:
        return f"Published {self.marts} marts ({self.rows:,} rows) to {self.place}."


def publish(warehouse: Path, target: Target) -> PublishReport:
    """Replace the marts at the target, all at once or not at all.

    They are first copied to scratch files, so that the warehouse is free again while a slow server takes them.
    """
    try:
        with tempfile.TemporaryDirectory(prefix="prism-publish-") as scratch:
            with current_marts(warehouse, "published") as (connection, facts):
                left_out, notes = ([], []) if target.all_pairs else costly_pairs(facts)
                marts = list(_stage_marts(connection, facts, target, left_out, Path(scratch)))
                listing = _stage_listing(connection, marts, Path(scratch))
            place = _write([*marts, listing], target)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise PrismError(
            f"Cannot publish: {str(error).splitlines()[0]}. Any earlier publication is still in place. "
            "Mend the cause, such as a full disk or a missing permission, and run the command again."
        ) from error
    return PublishReport(place, len(marts), sum(mart.rows for mart in marts), (*facts.notes(), *notes))


def _write(tables: list[StagedTable], target: Target) -> str:
    if target.kind is Kind.POSTGRESQL:
        from prism_bench.publish import to_postgresql  # its driver is slow to import

        return to_postgresql.write(tables, target)
    write = to_duckdb.write if target.kind is Kind.DUCKDB else to_parquet.write
    return write(tables, target)


def _stage_marts(
    connection: DuckDBPyConnection, facts: Facts, target: Target, left_out: list[str], scratch: Path
) -> Iterator[StagedTable]:
    hide_folders(connection)
    for name, description in mart_descriptions().items():
        if name in left_out or (name == "responses" and not target.with_responses):
            continue
        query = mart_query(
            connection, name, facts, scratch, () if target.with_responses else TEXT_COLUMNS.get(name, ())
        )
        yield _stage(connection, name, query, description, scratch)


def _stage_listing(connection: DuckDBPyConnection, marts: list[StagedTable], scratch: Path) -> StagedTable:
    rows = ", ".join(f"('{mart.name}', {mart.rows}::bigint)" for mart in marts)
    release = sql_text(f"prism-warehouse {version('prism-warehouse')}")
    query = f"""select *, now()::timestamp as published_at, {release} as published_by
        from (values {rows}) as marts(mart, row_count)"""
    return _stage(connection, LISTING, query, _LISTING, scratch)


def _stage(
    connection: DuckDBPyConnection, name: str, query: str, description: Description, scratch: Path
) -> StagedTable:
    path = scratch / f"{name}.parquet"
    rows = write_query(connection, query, path, FileFormat.PARQUET)
    types = column_types(connection, f"from {read_parts([path])}")
    return StagedTable(name, path, rows, types, description.table, {each: description.columns[each] for each in types})
