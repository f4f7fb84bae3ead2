"""The dlt pipeline: Arrow batches, through Parquet files, appended to the raw schema."""

import glob
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import dlt
import duckdb
import pyarrow as pa
from dlt.common.configuration.container import Container
from dlt.common.configuration.providers import ConfigProvider, DictionaryProvider
from dlt.common.configuration.specs.pluggable_run_context import PluggableRunContext
from dlt.common.destination.client import LoadJob
from dlt.common.destination.typing import PreparedTableSchema
from dlt.common.runtime.run_context import RunContext
from dlt.destinations.impl.duckdb.duck import DuckDbClient, DuckDbCopyJob
from dlt.destinations.impl.duckdb.sql_client import DuckDbSqlClient

from prism_ingest.records.normalise import Rows
from prism_ingest.warehouse import CATALOG

_ROW_GROUP = 122_880
_ROW_GROUP_BYTES = 48 * 2**20

_SETTINGS = {
    "runtime": {"dlthub_telemetry": False, "log_level": "CRITICAL"},
    "restore_from_destination": False,
    "data_writer": {"buffer_max_items": 1, "compression": "none"},
    # One attempt: a job that is tried again can insert its rows twice.
    "load": {"workers": 1, "raise_on_max_retries": 1, "delete_completed_jobs": True},
}


class _IsolatedContext(RunContext):
    """Keeps dlt from the user's own dlt settings, folders and environment variables."""

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self._folder = str(folder)

    @property
    def _own_folder(self) -> str:
        return self._folder

    global_dir = run_dir = local_dir = data_dir = _own_folder

    def initial_providers(self) -> list[ConfigProvider]:
        provider = DictionaryProvider()
        provider._config_doc = _SETTINGS
        return [provider]


class _SqlClient(DuckDbSqlClient):
    def catalog_name(self, quote: bool = True, casefold: bool = True) -> str:
        return CATALOG


class _CopyJob(DuckDbCopyJob):
    def run(self) -> None:
        # dlt's own job puts the path into the SQL, where a quote in a folder's name breaks it.
        client = self._job_client.sql_client
        table = client.make_qualified_table_name(self.load_table_name)
        path = glob.escape(self._file_path)
        client.execute_sql(f"insert into {table} by name from read_parquet(%s, hive_partitioning = false)", path)


class _Client(DuckDbClient):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        given = self.sql_client
        self.sql_client = _SqlClient(
            given.dataset_name, given.staging_dataset_name, given.credentials, self.capabilities
        )

    def create_load_job(
        self, table: PreparedTableSchema, file_path: str, load_id: str, restore: bool = False
    ) -> LoadJob:
        job = super().create_load_job(table, file_path, load_id, restore)
        return _CopyJob(file_path) if file_path.endswith(".parquet") else job


class _Destination(dlt.destinations.duckdb):
    """dlt's DuckDB destination, pointed at the attached warehouse."""

    @property
    def client_class(self) -> type[DuckDbClient]:
        return _Client


def run_pipeline(rows: Iterable[Rows], connection: duckdb.DuckDBPyConnection, folder: Path) -> str:
    """Append the rows to the raw schema, and return dlt's id for the load.

    dlt stages every row on disk first, so an unreadable file stops it before it touches the warehouse.
    `folder` must be new, so that nothing left pending by a killed load is ever resumed.
    """
    with Container().injectable_context(PluggableRunContext(_IsolatedContext(folder))):
        pipeline = dlt.pipeline("prism", str(folder), destination=_Destination(connection), dataset_name="raw")
        try:
            resource = dlt.resource(_tables(rows), name="responses", write_disposition="append")
            pipeline.extract(resource, loader_file_format="parquet")
            pa.default_memory_pool().release_unused()  # DuckDB needs the room next
            pipeline.normalize()
            return pipeline.load().loads_ids[0]
        finally:
            pipeline.deactivate()


def _tables(rows: Iterable[Rows]) -> Iterator[Any]:
    """Regroup the records into DuckDB's own row groups, which it can store without merging them."""
    gatherers = {"records": _Gatherer(), "rejections": _Gatherer()}
    for each in rows:
        for name, table in (("rejections", each.rejections), ("records", each.records)):
            gatherers[name].add(table)
            if gatherers[name].is_full:
                yield dlt.mark.with_table_name(gatherers[name].take(), name)
    for name, gatherer in gatherers.items():
        while gatherer.rows:
            yield dlt.mark.with_table_name(gatherer.take(), name)


class _Gatherer:
    """Keeps running totals, since measuring a table takes time for each of its pieces."""

    def __init__(self) -> None:
        self.rows = self._bytes = 0
        self._pieces: list[pa.Table] = []

    @property
    def is_full(self) -> bool:
        return self.rows >= _ROW_GROUP or self._bytes >= _ROW_GROUP_BYTES

    def add(self, table: pa.Table) -> None:
        if len(table):
            self._pieces.append(table)
            self.rows += len(table)
            self._bytes += table.nbytes

    def take(self) -> pa.Table:
        """Remove and return up to one row group."""
        whole = pa.concat_tables(self._pieces)
        self._pieces, self.rows, self._bytes = [], 0, 0
        if len(whole) > _ROW_GROUP:
            self.add(whole.slice(_ROW_GROUP))
        return whole.slice(0, _ROW_GROUP)
