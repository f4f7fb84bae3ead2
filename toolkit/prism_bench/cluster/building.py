"""Has workers build the dbt models that work run by run, and takes their rows into the warehouse.

The rows come with their fingerprints (macros/incremental), so the ordinary build that follows finds them current.
"""

import glob
import heapq
import math
import re
import shutil
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from prism_bench.building.changes import is_up_to_date
from prism_bench.building.extract import write_extract
from prism_bench.building.runner import environment, first_failure, run_dbt_quietly
from prism_bench.cluster.session import Cluster
from prism_bench.cluster.workers import attempt_folder, opened_here
from prism_core.errors import PrismError
from prism_core.storage.kept_open import kept_open
from prism_core.storage.warehouse import CATALOG, connect, sql_text
from prism_ingest.loading.progress import Progress

# Each task pays for a start of dbt, and loses its work if it is killed. This is about five full runs.
_RECORDS_A_TASK = 250_000
_FINGERPRINTS = "built"
_UNBUILT_RUNS = """
select run_key, input_rows
from staging.stg_runs
left join meta.built on run_key = build_key and list_contains($models, relation)
group by run_key, input_rows
having count(relation) < len($models)
"""


@dataclass(frozen=True)
class Model:
    name: str
    relation: str


def build_runs(cluster: Cluster, warehouse: Path, *, full_refresh: bool = False) -> None:
    """Bring the per-run models up to date. `build` must follow, without a full refresh."""
    with kept_open(warehouse), connect(warehouse) as connection:
        if is_up_to_date(connection) and not full_refresh:
            return
        connection.execute("update meta.last_build set is_complete = false")
        if full_refresh:
            connection.execute("delete from meta.built")
        models = _per_run_models(warehouse)
        _run_models(warehouse, models, (), ["--full-refresh"] if full_refresh else [])  # clears what is out of date
        unbuilt = connection.execute(_UNBUILT_RUNS, {"models": [model.name for model in models]}).fetchall()
        with cluster.pending() as pending, closing(Progress(is_shown=True)) as progress:
            progress.start(f"Building {len(unbuilt):,} runs on the cluster")
            tasks = []
            for position, run_keys in enumerate(split_runs(dict(unbuilt), cluster.cores)):
                extract = pending / f"{position}.duckdb"
                write_extract(connection, run_keys, extract)
                tasks.append(cluster.submit(build_batch, extract, models, run_keys))
            for done, folder in enumerate(cluster.results(tasks), start=1):
                _take_in(connection, models, folder)
                shutil.rmtree(folder, ignore_errors=True)
                progress.advance(done / len(tasks))


def split_runs(records: dict[int, int], cores: int) -> list[list[int]]:
    """Share the runs out into batches of about equal size, as many for each core."""
    cores = max(cores, 1)
    count = min(len(records), cores * math.ceil(sum(records.values()) / (cores * _RECORDS_A_TASK)))
    batches: list[tuple[int, list[int]]] = [(0, []) for _ in range(count)]
    for run_key in sorted(records, key=lambda key: (-records[key], key)):
        size, keys = batches[0]
        heapq.heapreplace(batches, (size + records[run_key], [*keys, run_key]))
    return [sorted(keys) for _, keys in sorted(batches, reverse=True)]


def build_batch(extract: Path, models: list[Model], run_keys: list[int]) -> Path:
    """On a worker: build these runs in a copy of the extract, and return a folder with each model's rows."""
    folder = attempt_folder(extract.parent)
    with opened_here(extract) as warehouse, connect(warehouse) as connection:
        _run_models(warehouse, models, run_keys, ["--threads", "1"])
        for model in models:
            _write_parquet(connection, model.relation, _parquet(folder, model.name))
        _write_parquet(connection, "meta.built", _parquet(folder, _FINGERPRINTS))
    return folder


def _per_run_models(warehouse: Path) -> list[Model]:
    """Find the by_key models that build each run from that run alone."""
    nodes = _dbt(warehouse, ["parse"]).nodes.values()
    by_key = [node for node in nodes if node.resource_type == "model" and node.config.materialized == "by_key"]
    return [Model(node.name, node.relation_name) for node in by_key if _is_per_run(node.config.meta)]


def _is_per_run(meta: dict[str, Any]) -> bool:
    return bool(meta.get("per_run", "driver" not in meta))


def _run_models(warehouse: Path, models: list[Model], run_keys: Collection[int], flags: Sequence[str]) -> None:
    selection = ["--select", *(f"+{model.name}" for model in models)]
    no_tests = ["--exclude-resource-type", "test", "--exclude-resource-type", "unit_test"]
    with environment({"PRISM_BUILD_ONLY_KEYS": ", ".join(map(str, run_keys)) or "null"}):
        _dbt(warehouse, ["build", *selection, *no_tests, *flags])


def _dbt(warehouse: Path, arguments: Sequence[str]) -> Any:
    outcome = run_dbt_quietly(warehouse, arguments)
    if not outcome.success:
        raise PrismError(
            f"The build failed: {first_failure(outcome)}\nYour loaded data is safe, but the marts are incomplete. "
            "Mend the cause, then run `prism build --cluster ADDRESS`."
        )
    return outcome.result


def _parquet(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def _write_parquet(connection: DuckDBPyConnection, relation: str, path: Path) -> None:
    # Parquet would round a 128-bit integer to a double. As text it comes back whole.
    columns = [
        f'"{name}"::{re.sub(r"U?HUGEINT", "VARCHAR", kind)} as "{name}"'
        for name, kind, *_ in connection.execute(f"describe {relation}").fetchall()
    ]
    connection.execute(f"copy (select {', '.join(columns)} from {relation}) to {sql_text(path)} (format parquet)")


def _take_in(connection: DuckDBPyConnection, models: list[Model], folder: Path) -> None:
    """Add a batch in one transaction. Models that a change did not reach still have these runs, and keep them."""

    def rows(name: str) -> str:
        return f"read_parquet({sql_text(glob.escape(str(_parquet(folder, name))))}, hive_partitioning = false)"

    with connection.cursor() as cursor:  # closing it rolls back whatever failed
        cursor.execute(f"use {CATALOG}; begin")
        for model in models:
            is_new = "run_key not in (select build_key from meta.built where relation = ?)"
            cursor.execute(f"insert into {model.relation} from {rows(model.name)} where {is_new}", [model.name])
        cursor.execute(
            f"insert into meta.built from {rows(_FINGERPRINTS)} anti join meta.built using (relation, build_key)"
        )
        cursor.execute("commit")
