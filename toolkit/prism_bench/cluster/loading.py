"""The driver's part of a load: workers parse all files at once, and the ledger takes them in one after another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from prism_bench.building.default_run import Change, changed_answers, refuse_changed_answers
from prism_bench.building.loading import NO_OPTIONS
from prism_bench.cluster.parse_task import READINGS, REJECTIONS, Order, Parsed, parse_file
from prism_bench.cluster.session import Cluster, Task
from prism_bench.cluster.workers import opened_here
from prism_core.errors import InputError
from prism_core.storage.parts import Part, check_folder, list_parts
from prism_ingest.fields import RECORD_SCHEMA, REJECTION_SCHEMA
from prism_ingest.loading.ledger import Ledger
from prism_ingest.loading.parsing import Note, Placement, Tally
from prism_ingest.loading.sources import Source
from prism_ingest.loading.transaction import load_files
from prism_ingest.names.catalogue import Definition, check_layers
from prism_ingest.options import LoadOptions, LoadReport
from prism_ingest.records.normalise import Rows

_ROWS_AT_ONCE = 1024


def load_on_cluster(
    cluster: Cluster, sources: Sequence[str | Path], warehouse: Path, options: LoadOptions = NO_OPTIONS
) -> LoadReport:
    """Load as `load` does, with the workers doing all that reads records."""

    @contextmanager
    def parser(found: list[Source], options: LoadOptions, ledger: Ledger) -> Iterator[ClusterFiles]:
        check_folder(ledger.connection, cluster.folder)
        with cluster.pending() as pending:
            yield ClusterFiles(cluster, found, options, ledger, pending)

    def check(ledger: Ledger, _scratch: Path) -> None:
        with cluster.pending() as pending:  # workers cannot see this machine's own scratch folder
            refuse_changed_answers(ledger, pending, lambda copy: cluster.result(cluster.submit(_changed_answers, copy)))

    return load_files(sources, warehouse, options, check, parser)


class ClusterFiles:
    """Opens a command's files for Intake, as FileParser does, but from what the workers made of them."""

    def __init__(
        self, cluster: Cluster, sources: list[Source], options: LoadOptions, ledger: Ledger, pending: Path
    ) -> None:
        self._load_id = uuid4().hex[:16]
        self._cluster = cluster
        self._sources = sources
        self._options = options
        self._ledger = ledger
        self._pending = pending
        self._tasks: dict[Source, Task] = {}
        self._parts: list[Part] = []

    def open(self, source: Source, note: Note) -> "_ParsedFile":
        if not self._tasks:  # not before now, when --replace has set aside the files that it replaces
            loaded = {file.digest for file in self._ledger.files if file.still_counts}
            order = self._cluster.share(Order(self._options, self._ledger.vocabularies, loaded, self._pending))
            self._tasks = {each: self._submit(each, order) for each in self._sources}
        return _ParsedFile(self, source, self._cluster.result(self._tasks[source]), note)

    def parse_again(self, source: Source, vocabularies: list[Definition]) -> Parsed:
        parsed: Parsed = self._cluster.result(
            self._submit(source, Order(self._options, vocabularies, (), self._pending))
        )
        return parsed

    def keep(self, file: Path, file_id: int, run_key: int) -> None:
        part = Part.named(self._load_id, file_id, run_key, file.name)
        (self._pending / part.path).parent.mkdir(parents=True, exist_ok=True)
        file.rename(self._pending / part.path)
        self._parts.append(part)

    def store(self) -> str:
        """List the parts, and return the load's id. Like appended rows, they count only once the ledger commits."""
        if self._parts:
            (self._pending / self._load_id).rename(self._cluster.folder / self._load_id)
            connection = self._ledger.connection
            connection.begin()
            list_parts(connection, self._cluster.folder, self._parts)
            connection.commit()
        return self._load_id

    def _submit(self, source: Source, order: object) -> Task:
        if not isinstance(source.location, Path):
            return self._cluster.submit(parse_file, source, None, order)
        if not source.location.is_file():
            raise InputError(f"Workers cannot read the pipe {source.name}. Save it to a file. Nothing was stored.")
        path = source.location.absolute()
        return self._cluster.submit(parse_file, replace(source, location=path), path.stat().st_size, order)


class _ParsedFile:
    def __init__(self, files: ClusterFiles, source: Source, parsed: Parsed, note: Note) -> None:
        self._files = files
        self._source = source
        self._parsed = parsed
        self._note = note
        if parsed.facts is None:
            assert parsed.fault is not None
            raise parsed.fault
        self.facts = parsed.facts
        for message in parsed.opening_notes:
            note(message)

    def rows(self, placement: Placement, tally: Tally) -> Iterator[Rows]:
        """Yield only rejections and readings. The records stay in their Parquet files, which are given their keys."""
        parsed, found = self._parsed_under(placement.vocabularies)
        keys = {number: placement.run_key(*name) for name, number in parsed.runs.items()}
        by_run: Counter[int] = Counter()
        for number, count in found.by_run.items():
            by_run[keys[number]] += count
        vars(tally).update(vars(replace(found, by_run=by_run)))
        if parsed.fault:
            raise parsed.fault
        for message in parsed.notes:
            self._note(message)
        no_records, no_rejections = RECORD_SCHEMA.empty_table(), REJECTION_SCHEMA.empty_table()
        for number, file in parsed.files:
            if number == REJECTIONS:
                if placement.stored_runs is None:
                    yield from (Rows(no_records, table) for table in _tables(file, placement.file_id))
            elif number == READINGS:
                yield from (Rows(no_records, no_rejections, table) for table in _tables(file, placement.file_id))
            elif keys[number] not in (placement.stored_runs or ()):
                self._files.keep(file, placement.file_id, keys[number])

    def _parsed_under(self, vocabularies: list[Definition]) -> tuple[Parsed, Tally]:
        """Parse again if the worker took the file for loaded, or did not know what an earlier file declares."""
        parsed = self._parsed
        if parsed.tally is None or _contradict(parsed.tally.declarations, vocabularies):
            parsed = self._files.parse_again(self._source, vocabularies)
        if parsed.facts != self.facts or parsed.tally is None:
            raise InputError(f"{self._source.name} changed while it was read. Load it again. Nothing was stored.")
        return parsed, parsed.tally


def _changed_answers(extract: Path) -> list[Change]:
    with opened_here(extract) as warehouse:
        return changed_answers(warehouse)


def _contradict(declarations: list[Definition], vocabularies: list[Definition]) -> bool:
    try:
        check_layers(declarations, vocabularies)
    except ValueError:
        return True
    return False


def _tables(file: Path, file_id: int) -> Iterator[pa.Table]:
    with pq.ParquetFile(file) as rows:
        for batch in rows.iter_batches(_ROWS_AT_ONCE):
            yield pa.table(batch).add_column(0, "file_id", pa.repeat(pa.scalar(file_id, pa.int32()), len(batch)))
