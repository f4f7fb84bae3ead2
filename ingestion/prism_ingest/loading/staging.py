"""Writes a load's rows to one Parquet file for each raw table, for dlt to import.

dlt's own writer takes twice as long, on statistics and dictionaries that a file read once has no use for.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from prism_ingest.records.fields import RECORD_SCHEMA, REJECTION_SCHEMA
from prism_ingest.records.normalise import Rows

_ROW_GROUP = 122_880  # DuckDB's own, which it can store without merging them
_ROW_GROUP_BYTES = 48 * 2**20
_SELDOM_REPEATED = ("raw_response", "record_text")


class StagedFile:
    """Keeps running totals of the rows that wait, since measuring a table takes time for each of its pieces."""

    def __init__(self, table: str, schema: pa.Schema, folder: Path, stack: ExitStack) -> None:
        self.table, self.schema, self.path = table, schema, folder / f"{table}.parquet"
        self.rows = 0
        self._waiting: list[pa.Table] = []
        self._waiting_rows = self._waiting_bytes = 0
        repeated = [each.name for each in schema if each.type == pa.string() and each.name not in _SELDOM_REPEATED]
        sink = stack.enter_context(self.path.open("wb"))
        self._writer = stack.enter_context(
            pq.ParquetWriter(sink, schema, compression="none", use_dictionary=repeated, write_statistics=False)
        )

    def add(self, rows: pa.Table) -> None:
        self.rows += len(rows)
        self._hold(rows)
        while self._waiting_rows >= _ROW_GROUP or self._waiting_bytes >= _ROW_GROUP_BYTES:
            self.write_row_group()

    def write_row_group(self) -> None:
        if self._waiting:
            whole = pa.concat_tables(self._waiting)
            self._waiting, self._waiting_rows, self._waiting_bytes = [], 0, 0
            self._hold(whole.slice(_ROW_GROUP))
            self._writer.write_table(whole.slice(0, _ROW_GROUP))

    def _hold(self, rows: pa.Table) -> None:
        if len(rows):
            self._waiting.append(rows)
            self._waiting_rows += len(rows)
            self._waiting_bytes += rows.nbytes


def stage(rows: Iterable[Rows], folder: Path) -> list[StagedFile]:
    """Write the rows into a new folder, and return the files that got any."""
    folder.mkdir()
    with ExitStack() as stack:
        records = StagedFile("records", RECORD_SCHEMA, folder, stack)
        rejections = StagedFile("rejections", REJECTION_SCHEMA, folder, stack)
        for each in rows:
            records.add(each.records)
            rejections.add(each.rejections)
        records.write_row_group()
        rejections.write_row_group()
    return [file for file in (records, rejections) if file.rows]
