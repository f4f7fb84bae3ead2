"""Which marts leave the warehouse, and how each is read so that memory does not grow with it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.export.facts import Facts
from prism_bench.export.tables import column_types
from prism_bench.marts import Row, fetch
from prism_core.storage.warehouse import sql_text

FEW = 20
"""Up to this many models or runs, the marts with rows for every pair of them go along unasked."""

_ALL_PAIRS = {"model": ("model_differences", "model_distances"), "run": ("run_differences", "run_pairs")}
# This has a row for every scenario that turned between any two runs, so few runs can make it very large.
_TURNED, _MOST_PAIRED_RESPONSES = "turned_scenarios", 1_000_000
_BATCH_RECORDS, _BATCH_RUNS = 10_000, 40
_AS_LARGE_AS_A_RUN = ("responses", "scenario_results")


def costly_pairs(facts: Facts) -> tuple[list[str], list[str]]:
    """Return the all-pairs marts that are too large to go unasked, and a note that says so."""
    published = [run for run in facts.runs if run["status"] == "published"]
    counts = {"model": len({run["model"] for run in published}), "run": len(published)}
    names = [name for kind, marts in _ALL_PAIRS.items() if counts[kind] > FEW for name in marts]
    if counts["run"] > FEW or counts["run"] * sum(run["responses"] for run in published) > _MOST_PAIRED_RESPONSES:
        names.append(_TURNED)
    note = f"Left out, as they have rows for every pair of models or runs: {', '.join(names)}. --all-pairs adds them."
    return names, [note] if names else []


def hide_folders(connection: DuckDBPyConnection) -> None:
    """Define the macro public_name(source_file): the file's name alone, numbered where two files share it."""
    seen: Counter[str] = Counter()
    names = {}
    for row in fetch(connection, "select source_file from marts.files group by all order by min(file_id)"):
        name = re.split(r"[/\\]", row["source_file"])[-1]
        seen[name] += 1
        names[row["source_file"]] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    connection.execute(
        "create temp table public_names as select unnest(?) as path, unnest(?) as name",
        [list(names), list(names.values())],
    )
    connection.execute("create temp macro public_name(given) as (select name from public_names where path = given)")


def mart_query(
    connection: DuckDBPyConnection, name: str, facts: Facts, scratch: Path, without: Iterable[str] = ()
) -> str:
    """Return a query for the mart's rows, in order. A view is computed once, into files, and a large one in pieces."""
    columns = [
        "public_name(source_file) as source_file" if column == "source_file" else f'"{column}"'
        for column in column_types(connection, f"marts.{name}")
        if column not in without
    ]
    select = f"select {', '.join(columns)} from marts.{name}"
    if _is_table(connection, name):
        return f"{select} order by all"
    pieces = _pieces(name, facts) or ["true"]
    parts = [scratch / f"{name}-{number}.parquet" for number in range(len(pieces))]
    for piece, part in zip(pieces, parts, strict=True):
        connection.execute(f"copy ({select} where {piece} order by all) to {sql_text(part.absolute())}")
    return f"from {read_parts(parts)}"


def _is_table(connection: DuckDBPyConnection, mart: str) -> bool:
    query = "from duckdb_tables() where schema_name = 'marts' and table_name = ?"
    return bool(connection.execute(query, [mart]).fetchall())


def _pieces(name: str, facts: Facts) -> list[str]:
    """Return the conditions that split a view over prompts. Other marts are read whole."""
    if name in _AS_LARGE_AS_A_RUN:
        return [is_among(batch) for batch in batches(facts.runs)]
    if name in (*_ALL_PAIRS["run"], _TURNED):
        return [is_among(batch, "_a") for batch in batches(facts.runs, len(facts.runs))]
    if name in _ALL_PAIRS["model"]:
        latest = [run for run in facts.runs if run["is_latest"]]
        models = ([sql_text(run["model"]) for run in batch] for batch in batches(latest, len(latest)))
        return [f"model_a in ({', '.join(names)})" for names in models]
    return []


def batches(runs: list[Row], times_read: int = 1) -> Iterator[list[Row]]:
    """Yield each large run alone, and small ones together, since every query has a fixed cost."""
    batch: list[Row] = []
    for run in runs:
        records = sum(each["records"] for each in (*batch, run))
        if batch and (records * times_read > _BATCH_RECORDS or len(batch) == _BATCH_RUNS):
            yield batch
            batch = []
        batch.append(run)
    if batch:
        yield batch


def is_among(runs: list[Row], side: str = "") -> str:
    each = (f"(model{side} = {sql_text(run['model'])} and run_id{side} = {sql_text(run['run_id'])})" for run in runs)
    return f"({' or '.join(each)})"


def read_parts(parts: Iterable[Path]) -> str:
    # DuckDB reads these paths as globs, and a folder named like a=b as a column.
    literal = (sql_text(re.sub(r"[*?\[]", r"[\g<0>]", str(part.absolute()))) for part in parts)
    return f"read_parquet([{', '.join(literal)}], hive_partitioning = false)"
