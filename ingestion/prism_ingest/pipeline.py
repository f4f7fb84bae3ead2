"""The dlt pipeline: Arrow batches, through Parquet files, appended to the raw schema."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dlt
import duckdb
from dlt.common.configuration.container import Container
from dlt.common.configuration.providers import ConfigProvider, DictionaryProvider
from dlt.common.configuration.specs.pluggable_run_context import PluggableRunContext
from dlt.common.destination.client import LoadJob, PreparedTableSchema
from dlt.common.runtime.run_context import RunContext
from dlt.destinations.impl.duckdb.duck import DuckDbClient, DuckDbCopyJob
from dlt.destinations.impl.duckdb.sql_client import DuckDbSqlClient

from prism_ingest.records.normalise import Rows
from prism_ingest.warehouse import CATALOG

_SETTINGS = {
    "runtime": {"dlthub_telemetry": False, "log_level": "CRITICAL"},
    "restore_from_destination": False,
    "data_writer": {"buffer_max_items": 1},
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
        client.execute_sql(f"insert into {table} by name select * from {parquet_scan('%s')}", literal(self._file_path))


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


class Warehouse(dlt.destinations.duckdb):
    """dlt's DuckDB destination, pointed at the attached warehouse."""

    @property
    def client_class(self) -> type[DuckDbClient]:
        return _Client


def parquet_scan(argument: str) -> str:
    return f"read_parquet({argument}, hive_partitioning = false)"


def literal(path: str) -> str:
    """Keep DuckDB from reading a path as a glob."""
    return "".join(f"[{character}]" if character in "*?[" else character for character in path)


class Pipeline:
    """Stages every row on disk first, so that an unreadable file stops the load before the warehouse is touched."""

    def __init__(self, folder: Path, connection: duckdb.DuckDBPyConnection) -> None:
        self._pipeline = dlt.pipeline(
            "prism", pipelines_dir=str(folder), destination=Warehouse(connection), dataset_name="raw"
        )

    def extract(self, rows: Iterable[Rows]) -> None:
        def tables() -> Iterator[Any]:
            for each in rows:
                for name, table in (("records", each.records), ("rejections", each.rejections)):
                    if len(table):
                        yield dlt.mark.with_table_name(table, name)

        self._pipeline.extract(
            dlt.resource(tables(), name="responses", write_disposition="append"), loader_file_format="parquet"
        )

    def load(self) -> str:
        """Append the staged rows, and return dlt's id for the load."""
        self._pipeline.normalize()
        return self._pipeline.load().loads_ids[0]


@contextmanager
def open_pipeline(folder: Path, connection: duckdb.DuckDBPyConnection) -> Iterator[Pipeline]:
    """Start a pipeline in an empty folder, so that nothing left pending by a killed load is ever resumed."""
    with Container().injectable_context(PluggableRunContext(_IsolatedContext(folder))):
        pipeline = Pipeline(folder, connection)
        try:
            yield pipeline
        finally:
            pipeline._pipeline.deactivate()
