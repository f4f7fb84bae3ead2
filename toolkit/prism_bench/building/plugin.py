"""The dbt-duckdb plugin named in profiles.yml: dbt opens the warehouse the same way as every command."""

import os
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from prism_bench.building.sql_functions import register_functions
from prism_core.errors import PrismError
from prism_core.project import logic_digest, reader_digest
from prism_core.storage.kept_open import shared_database
from prism_core.storage.warehouse import CATALOG, attach


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # Read here rather than through env_var(), so that dbt's parse cache serves any warehouse.
        self.path = Path(os.environ.get(plugin_config.get("unless_set", "")) or plugin_config["path"])

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        if shared := shared_database(self.path):
            creds.path = shared.name

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        try:
            attach(conn, self.path)
        except PrismError as error:
            raise DbtRuntimeError(str(error)) from error
        if shared := shared_database(self.path):
            shared.prepare_once(register_functions)
        else:
            register_functions(conn)

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute(
            f"use {CATALOG}; set enable_progress_bar = false;"
            f"set variable logic_digest = '{logic_digest()}';"  # stored by macros/build_status.sql
            f"set variable reader_digest = '{reader_digest()}'"  # part of stg_runs' fingerprints
        )
