"""The dlt pipeline, which appends a load's rows to the raw schema."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dlt
import duckdb
import pyarrow as pa
from dlt.common.configuration.container import Container
from dlt.common.configuration.providers import CustomLoaderDocProvider
from dlt.common.configuration.specs.config_providers_context import ConfigProvidersContainer
from dlt.common.configuration.specs.pluggable_run_context import PluggableRunContext
from dlt.common.libs.pyarrow import py_arrow_to_table_schema_columns
from dlt.common.runtime.run_context import RunContext
from dlt.destinations.impl.duckdb.configuration import DuckDbCredentials
from dlt.extract import DltResource

from prism_core.errors import PrismError
from prism_core.storage.warehouse import CATALOG
from prism_ingest.loading.gathering import gathered
from prism_ingest.loading.ledger import RAW_TABLES
from prism_ingest.records.normalise import Rows

_SETTINGS = {
    "runtime": {"dlthub_telemetry": False, "log_level": "CRITICAL"},
    "restore_from_destination": False,
    "enable_runtime_trace": False,  # a trace makes dlt write a user id to the home folder, even with telemetry off
    # The files are read once, and then deleted. Large row groups take DuckDB more memory to store.
    "data_writer": {"compression": "none", "row_group_size": 16_384},
    # One attempt: a job that is tried again can insert its rows twice.
    "load": {"workers": 1, "raise_on_max_retries": 1, "delete_completed_jobs": True},
}
_BATCH_BYTES = 2 * 2**20  # enough to join small files
# dlt puts its folder's path into format strings and SQL, and DuckDB reads patterns and `name=value` in it.
_MISREAD_IN_A_PATH = re.compile(r"[%'*?\[=]")


def run_pipeline(rows: Iterable[Rows], connection: duckdb.DuckDBPyConnection, scratch: Path) -> str:
    """Append the rows to the raw schema, and return dlt's id for the load.

    dlt writes every row to disk first, so an unreadable file stops the load before it touches the warehouse.
    `scratch` must be new, so that nothing left pending by a killed load is ever resumed.
    """
    with _plain_folder(scratch) as folder, _own_settings(folder), connection.cursor() as cursor:
        # The warehouse is attached to an in-memory database, where each of dlt's cursors would start.
        credentials = DuckDbCredentials(cursor, pragmas=[f"search_path = '{CATALOG}.main'"])
        pipeline = dlt.pipeline("prism", folder, destination=dlt.destinations.duckdb(credentials), dataset_name="raw")
        try:
            batches = dlt.resource(gathered(rows, _BATCH_BYTES), name="batches", selected=False)
            pipeline.extract([batches | _table(name) for name in RAW_TABLES], loader_file_format="parquet")
            pa.default_memory_pool().release_unused()  # DuckDB needs the room next
            pipeline.normalize()
            return next(iter(pipeline.load().loads_ids), "")
        finally:
            pipeline.deactivate()


def _table(name: str) -> DltResource:
    def own_rows(rows: Rows) -> Iterator[pa.Table]:
        if table := getattr(rows, name):
            yield table

    columns = py_arrow_to_table_schema_columns(RAW_TABLES[name])
    for column in columns.values():
        if column["data_type"] == "timestamp":
            column["timezone"] = False  # or dlt writes the whole file again, to give it one
    return dlt.transformer(own_rows, name=name, columns=columns, write_disposition="append")


@contextmanager
def _plain_folder(scratch: Path) -> Iterator[str]:
    with ExitStack() as stack:
        folder = str(scratch.resolve())
        if _MISREAD_IN_A_PATH.search(folder):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="prism-load-", ignore_cleanup_errors=True))
        if found := _MISREAD_IN_A_PATH.search(folder):
            raise PrismError(
                f"A load needs a working folder without {found[0]} in its path, and {folder} has one. "
                "Set TMPDIR to another folder. Nothing was stored."
            )
        yield folder


@contextmanager
def _own_settings(folder: str) -> Iterator[None]:
    """Keep dlt from the user's own dlt settings and variables, and leave theirs as they were for their pipelines."""
    # A new context reads the settings files under these folders at once, and fails if one of them is broken.
    before = {name: os.environ.get(name) for name in ("DLT_PROJECT_DIR", "HOME", "USERPROFILE")}
    os.environ.update(dict.fromkeys(before, folder))
    try:
        context = PluggableRunContext(RunContext(folder))
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
    context.providers = ConfigProvidersContainer([CustomLoaderDocProvider("prism", lambda: _SETTINGS)])
    with Container().injectable_context(context):
        yield
