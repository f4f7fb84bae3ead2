"""What the warehouse already holds, and the commit that adds a load to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import Any

import duckdb
import pyarrow as pa

from prism_core.storage.migration import FORMAT_VERSION
from prism_ingest.fields import RECORD_SCHEMA, REJECTION_SCHEMA
from prism_ingest.names.catalogue import Definition
from prism_ingest.options import REJECTIONS_SHOWN, Run
from prism_ingest.readings import READING_SCHEMA
from prism_ingest.stored import declared, defined

# The tables that dlt appends to. Their rows count once raw.files has their file_id.
RAW_TABLES = {"records": RECORD_SCHEMA, "rejections": REJECTION_SCHEMA, "readings": READING_SCHEMA}
READING_LAYOUTS = ("readings", "review")


@dataclass(eq=False)
class StoredFile:
    """A row of raw.files, with its runs and rejections."""

    file_id: int
    source: str
    digest: str
    layout: str
    records: int = 0
    location: str | None = None
    content_hash: str | None = None
    format_version: int | None = FORMAT_VERSION
    date: datetime | None = None
    runs: Counter[Run] = field(default_factory=Counter)
    live_runs: dict[Run, str] = field(default_factory=dict)
    """The condition of each run that was not dropped since."""
    unnamed_runs: set[Run] = field(default_factory=set)
    is_withdrawn: bool = False
    """Replaced, or about to be."""
    first_rejections: list[tuple[int, str]] = field(default_factory=list)
    declarations: list[Definition] = field(default_factory=list)

    @property
    def readings(self) -> int:
        return self.records if self.layout in READING_LAYOUTS else 0

    @property
    def rejected(self) -> int:
        return self.records - self.runs.total() - self.readings

    @property
    def still_counts(self) -> bool:
        return bool(self.live_runs or self.readings) and not self.is_withdrawn


class Ledger:
    """Read under the writer's lock, so it stays true until the commit."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.files = _read_files(connection)
        self.new_files: list[StoredFile] = []
        self.replacements: dict[int, int] = {}
        self.last_file_id = max((file.file_id for file in self.files), default=0)
        self._by_digest: dict[str, list[StoredFile]] = {}
        for file in self.files:
            self._by_digest.setdefault(file.digest, []).append(file)
        keys = connection.execute("select distinct run_key, model, run_id from raw.file_runs").fetchall()
        self._runs: dict[int, Run] = {key: (model, run_id) for key, model, run_id in keys}
        self._run_keys = {run: key for key, run in self._runs.items()}
        self._last_run_key = max(self._runs, default=0)
        self._defined = defined(connection)
        self._conditions: dict[Run, str] = {}
        self._vocabularies: dict[str, Definition] = {}
        self._count_afresh()

    @property
    def next_file_id(self) -> int:
        return self.last_file_id + len(self.new_files) + 1

    @property
    def vocabularies(self) -> list[Definition]:
        """An item of each of the users' vocabularies, which tells its layer."""
        return list(self._vocabularies.values())

    def run_key(self, run: Run) -> int:
        if run not in self._run_keys:
            self._last_run_key += 1
            self._run_keys[run] = self._last_run_key
            self._runs[self._last_run_key] = run
        return self._run_keys[run]

    def run(self, run_key: int) -> Run:
        return self._runs[run_key]

    def run_under(self, condition: str, run: Run) -> Run:
        """Return the run itself, or RUN+CONDITION if it has another condition or had one when that run began."""
        model, run_id = run
        renamed = (model, f"{run_id}+{condition}")
        if self._conditions.get(renamed) == condition or self._conditions.setdefault(run, condition) != condition:
            return self.run_under(condition, renamed)
        return run

    def copies(self, digest: str) -> list[StoredFile]:
        """Return the loads of this content: the first in full, and later ones for runs that had ceased to count."""
        return [file for file in self._by_digest.get(digest, []) if not file.is_withdrawn]

    def add(self, file: StoredFile) -> None:
        file.live_runs = {run: self._conditions[run] for run in file.runs}
        self.files.append(file)
        self.new_files.append(file)
        self._by_digest.setdefault(file.digest, []).append(file)
        self._count(file)

    def withdraw(self, files: Iterable[StoredFile]) -> None:
        """Set aside the files that this load may replace, so that their conditions and layers bind nothing."""
        for file in files:
            file.is_withdrawn = True
        self._count_afresh()

    def reinstate(self, files: Sequence[StoredFile]) -> None:
        """Let withdrawn files count again, unless this load has since given one of their runs another condition."""
        conditions = (each for file in files for each in file.live_runs.items())
        if all(self._conditions.get(run, condition) == condition for run, condition in conditions):
            for file in files:
                file.is_withdrawn = False
                self._count(file)

    def discard_uncommitted(self) -> None:
        for table in RAW_TABLES:
            self.connection.execute(f"delete from raw.{table} where file_id > {self.last_file_id}")

    def commit(self, load_id: str) -> None:
        self.connection.begin()
        self.enter(self.connection, load_id)
        self.connection.commit()

    def enter(self, connection: duckdb.DuckDBPyConnection, load_id: str) -> None:
        """Write the rows that make this load count."""
        now = datetime.now(UTC).replace(tzinfo=None)
        files = [
            (
                *(file.file_id, load_id, file.source, file.digest, file.layout, file.records, file.date, now),
                *(file.location, file.content_hash, file.format_version),
            )
            for file in self.new_files
        ]
        runs = [
            (file.file_id, self.run_key(run), *run, count, file.live_runs[run])
            for file in self.new_files
            for run, count in file.runs.items()
        ]
        declarations = [
            (file.file_id, *astuple(each), position)
            for file in self.new_files
            for position, each in enumerate(file.declarations, start=1)
        ]
        _insert(connection, "raw.files", files)
        _insert(connection, "raw.file_runs", runs)
        _insert(connection, "raw.declarations", declarations)
        _insert(connection, "decisions.replacements", [(*pair, now) for pair in self.replacements.items()])

    def _count_afresh(self) -> None:
        self._conditions = {}
        self._vocabularies = {each.key[1]: each for each in self._defined if each.vocabulary}
        for file in self.files:
            if not file.is_withdrawn:
                self._count(file)

    def _count(self, file: StoredFile) -> None:
        self._conditions |= file.live_runs
        for each in file.declarations:
            if each.vocabulary:
                self._vocabularies.setdefault(each.key[1], each)


def _insert(connection: duckdb.DuckDBPyConnection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    if rows:
        columns = {str(position): column for position, column in enumerate(zip(*rows, strict=True))}
        connection.from_arrow(pa.table(columns)).insert_into(table)


def _read_files(connection: duckdb.DuckDBPyConnection) -> list[StoredFile]:
    def rows(query: str) -> list[tuple[Any, ...]]:
        return connection.execute(query).fetchall()

    columns = "file_id, source_file, digest, layout, records, location, content_hash, format_version"
    files = {row[0]: StoredFile(*row) for row in rows(f"select {columns} from raw.files order by file_id")}
    for file_id, model, run_id, records, live_condition in rows("""
        select file_id, file_runs.model, file_runs.run_id, file_runs.records, live.condition
        from raw.file_runs left join raw.live_file_runs as live using (file_id, run_key)
        order by file_id, run_key
    """):
        files[file_id].runs[model, run_id] = records
        if live_condition is not None:
            files[file_id].live_runs[model, run_id] = live_condition
    for file_id, first in rows(f"""
        select file_id, min_by((source_line, reason), record_number, {REJECTIONS_SHOWN})
        from raw.rejections semi join raw.files using (file_id)
        group by file_id
    """):
        files[file_id].first_rejections = first
    for (file_id,) in rows("select file_id from decisions.replacements"):
        files[file_id].is_withdrawn = True
    for file_id, declarations in declared(connection).items():
        files[file_id].declarations = declarations
    return list(files.values())
