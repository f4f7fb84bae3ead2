"""What the warehouse already holds, and the commit that adds a load to it."""

from collections import Counter
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime

import duckdb
import pyarrow as pa

from prism_ingest.catalogue import Definition
from prism_ingest.options import REJECTIONS_SHOWN, Run


@dataclass
class StoredFile:
    """A row of raw.files, with its runs and rejections."""

    file_id: int
    source: str
    digest: str
    layout: str
    records: int = 0
    date: datetime | None = None
    runs: Counter[Run] = field(default_factory=Counter)
    unnamed_runs: set[Run] = field(default_factory=set)
    dropped_runs: set[Run] = field(default_factory=set)
    first_rejections: list[tuple[int, str]] = field(default_factory=list)
    declarations: list[Definition] = field(default_factory=list)

    @property
    def rejected(self) -> int:
        return self.records - self.runs.total()


class Ledger:
    """Read under the writer's lock, so it stays true until the commit."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.files: list[StoredFile] = []
        self.new_files: list[StoredFile] = []
        self.last_file_id = 0
        self._by_digest: dict[str, list[StoredFile]] = {}
        self._run_keys: dict[Run, int] = {}
        self._runs: dict[int, Run] = {}
        self._conditions: dict[Run, str] = {}
        self._definitions: dict[Definition, None] = {}
        self._last_run_key = 0
        self._connection = connection
        self._read()

    @property
    def next_file_id(self) -> int:
        return self.last_file_id + len(self.new_files) + 1

    def run_key(self, run: Run) -> int:
        if run not in self._run_keys:
            self._last_run_key += 1
            self._run_keys[run] = self._last_run_key
            self._runs[self._last_run_key] = run
        return self._run_keys[run]

    def run(self, run_key: int) -> Run:
        return self._runs[run_key]

    def run_under(self, condition: str, run: Run) -> Run:
        """Return the run itself, or RUN+CONDITION if it has another condition or once had."""
        model, run_id = run
        renamed = (model, f"{run_id}+{condition}")
        if self._conditions.get(renamed) == condition or self._conditions.setdefault(run, condition) != condition:
            return self.run_under(condition, renamed)
        return run

    def definitions(self) -> list[Definition]:
        return list(self._definitions)

    def copies(self, digest: str) -> list[StoredFile]:
        """Return the loads of this content: the first in full, and later ones for runs that had been dropped."""
        return self._by_digest.get(digest, [])

    def add(self, file: StoredFile) -> None:
        self.files.append(file)
        self.new_files.append(file)
        self._definitions |= dict.fromkeys(file.declarations)
        self._by_digest.setdefault(file.digest, []).append(file)

    def discard_uncommitted(self) -> None:
        for table in ("records", "rejections"):
            self._connection.execute(f"delete from raw.{table} where file_id > {self.last_file_id}")

    def commit(self, load_id: str) -> None:
        now = datetime.now(UTC).replace(tzinfo=None)
        files = [
            (file.file_id, load_id, file.source, file.digest, file.layout, file.records, file.date, now, None, None)
            for file in self.new_files
        ]
        runs = [
            (file.file_id, self.run_key(run), *run, count, self._conditions[run])
            for file in self.new_files
            for run, count in file.runs.items()
        ]
        declarations = [
            (file.file_id, *astuple(each), position)
            for file in self.new_files
            for position, each in enumerate(file.declarations, start=1)
        ]
        self._connection.begin()
        for table, rows in (("files", files), ("file_runs", runs), ("declarations", declarations)):
            if not rows:
                continue
            columns = {str(position): column for position, column in enumerate(zip(*rows, strict=True))}
            self._connection.from_arrow(pa.table(columns)).insert_into(f"raw.{table}")
        self._connection.commit()

    def _read(self) -> None:
        query = "select file_id, source_file, digest, layout, records from raw.files order by file_id"
        files = {row[0]: StoredFile(*row) for row in self._connection.execute(query).fetchall()}
        self.files = list(files.values())
        for file in self.files:
            self._by_digest.setdefault(file.digest, []).append(file)
        runs = self._connection.execute("""
            select file_id, run_key, model, run_id, records, condition, file_id <= coalesce(through_file_id, 0)
            from raw.file_runs
            left join (select model, run_id, max(through_file_id) as through_file_id from decisions.drops group by all)
                using (model, run_id)
            order by file_id, run_key
        """).fetchall()
        for file_id, run_key, model, run_id, records, condition, is_dropped in runs:
            self._run_keys[model, run_id] = run_key
            self._runs[run_key] = (model, run_id)
            files[file_id].runs[model, run_id] = records
            if is_dropped:
                files[file_id].dropped_runs.add((model, run_id))
            else:
                self._conditions[model, run_id] = condition
        query = "select kind, vocabulary, layer, name, definition from {}"
        for table in ("raw.declarations", "decisions.definitions"):
            rows = self._connection.execute(query.format(table)).fetchall()
            self._definitions |= dict.fromkeys(Definition(*row) for row in rows)
        rejections = self._connection.execute(f"""
            select file_id, min_by((source_line, reason), record_number, {REJECTIONS_SHOWN})
            from raw.rejections semi join raw.files using (file_id)
            group by file_id
        """).fetchall()
        for file_id, first in rejections:
            files[file_id].first_rejections = first
        self.last_file_id = max(files, default=0)
        self._last_run_key = max(self._runs, default=0)
