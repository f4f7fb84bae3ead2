"""A worker's part of a load: one file becomes Parquet files in the shared folder."""

import socket
import tempfile
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from prism_bench.cluster.workers import attempt_folder, flush
from prism_core.errors import InputError
from prism_ingest.loading.gathering import gathered
from prism_ingest.loading.parsing import Facts, FileParser, Placement, Tally
from prism_ingest.loading.sources import Source
from prism_ingest.names.catalogue import Definition
from prism_ingest.options import LoadOptions
from prism_ingest.readers.base import UnreadableError
from prism_ingest.records.normalise import Rows

RunName = tuple[str, str | None, str | None]  # model, run_id and condition, as the records give them

# Rows that belong to no run are filed under these numbers. Runs are numbered from 1.
REJECTIONS, READINGS = 0, -1

_ROW_GROUP_BYTES = 48 * 2**20
_MOST_OPEN_FILES = 64


@dataclass(frozen=True)
class Order:
    """What all the files of a command are parsed with."""

    options: LoadOptions
    vocabularies: list[Definition]
    loaded_digests: Collection[str]
    """Files that the warehouse very likely has already, and that are only hashed."""
    pending: Path


@dataclass
class Parsed:
    """A worker knows no keys of the warehouse, so it numbers a file's runs itself."""

    facts: Facts | None = None
    opening_notes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tally: Tally | None = None
    runs: dict[RunName, int] = field(default_factory=dict)
    files: list[tuple[int, Path]] = field(default_factory=list)
    """Each Parquet file, with its run's number."""
    fault: UnreadableError | None = None


def parse_file(source: Source, size: int | None, order: Order) -> Parsed:
    folder = attempt_folder(order.pending)
    _require_visible(source, size)
    parsed = Parsed()
    with tempfile.TemporaryDirectory(prefix="prism-") as scratch:
        try:
            parser = FileParser(source, parsed.notes.append, order.options, Path(scratch), lambda _: None)
            parsed.facts, parsed.opening_notes = parser.facts, list(parsed.notes)
            if parser.facts.digest not in order.loaded_digests:
                _write(parser, order, folder, parsed)
        except UnreadableError as error:
            parsed.fault = error  # the driver knows whether to skip the file or to refuse the load
    return parsed


def _require_visible(source: Source, size: int | None) -> None:
    """A smaller file under the same path is the node's own, or a stale copy. A larger one may be still growing."""
    path = source.location
    if isinstance(path, Path) and size is not None and not (path.is_file() and path.stat().st_size >= size):
        raise InputError(
            f"A worker on {socket.gethostname()} cannot see {path}. Every node needs the files under the same path: "
            "put them on shared storage. Nothing was stored."
        )


def _write(parser: FileParser, order: Order, folder: Path, parsed: Parsed) -> None:
    def number(model: str, run_id: str | None, condition: str | None) -> int:
        return parsed.runs.setdefault((model, run_id, condition), len(parsed.runs) + 1)

    parsed.tally = Tally()
    with closing(_Writer(folder)) as writer:
        batches = parser.rows(Placement(0, number, order.vocabularies), parsed.tally)
        for rows in gathered(batches, _ROW_GROUP_BYTES):
            writer.add(rows)
    parsed.files = writer.files


class _Writer:
    """Writes each run's rows to a file of its own."""

    def __init__(self, folder: Path) -> None:
        self.files: list[tuple[int, Path]] = []
        self._folder = folder
        self._open: dict[int, tuple[Path, pq.ParquetWriter]] = {}

    def add(self, rows: Rows) -> None:
        for number, table in ((REJECTIONS, rows.rejections), (READINGS, rows.readings)):
            if table:
                self._append(number, table.drop_columns("file_id"))
        records = rows.records
        runs = pc.unique(records["run_key"]).to_pylist()
        for run in runs:
            own = records.filter(pc.equal(records["run_key"], run)) if len(runs) > 1 else records
            self._append(run, own.drop_columns(["file_id", "run_key"]))

    def _append(self, run: int, table: pa.Table) -> None:
        if run not in self._open:
            if len(self._open) >= _MOST_OPEN_FILES:
                self.close()
            path = self._folder / f"{len(self.files)}.parquet"
            self._open[run] = path, pq.ParquetWriter(path, table.schema, compression="zstd", write_statistics=False)
            self.files.append((run, path))
        self._open[run][1].write_table(table)

    def close(self) -> None:
        while self._open:
            path, writer = self._open.popitem()[1]
            writer.close()
            flush(path)
