"""The dlt pipeline: staged Parquet files, appended to the raw schema."""

import glob
from collections.abc import Iterable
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
from dlt.common.libs.pyarrow import py_arrow_to_table_schema_columns
from dlt.common.runtime.run_context import RunContext
from dlt.destinations.impl.duckdb.duck import DuckDbClient, DuckDbCopyJob
from dlt.destinations.impl.duckdb.sql_client import DuckDbSqlClient
from dlt.extract import DltResource

from prism_core.storage.warehouse import CATALOG
from prism_ingest.loading.staging import StagedFile, stage
from prism_ingest.records.normalise import Rows

_SETTINGS = {
    "runtime": {"dlthub_telemetry": False, "log_level": "CRITICAL"},
    "restore_from_destination": False,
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

    Every row is staged on disk first, so an unreadable file stops the load before it touches the warehouse.
    `folder` must be new, so that nothing left pending by a killed load is ever resumed.
    """
    files = stage(rows, folder / "staged")
    if not files:
        return ""
    pa.default_memory_pool().release_unused()  # DuckDB needs the room next
    with Container().injectable_context(PluggableRunContext(_IsolatedContext(folder))):
        pipeline = dlt.pipeline("prism", str(folder), destination=_Destination(connection), dataset_name="raw")
        try:
            pipeline.extract(list(map(_resource, files)), loader_file_format="parquet")
            pipeline.normalize()
            return pipeline.load().loads_ids[0]
        finally:
            pipeline.deactivate()


def _resource(file: StagedFile) -> DltResource:
    columns = py_arrow_to_table_schema_columns(file.schema)
    for column in columns.values():
        if column["data_type"] == "timestamp":
            column["timezone"] = False  # or dlt writes the whole file again, to give it one
    imported = dlt.mark.with_file_import(str(file.path), "parquet", file.rows, dlt.mark.make_hints(columns=columns))
    return dlt.resource([imported], name=file.table, write_disposition="append")
