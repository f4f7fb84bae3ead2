"""Reads a command's files one after another, and accounts for every record in them."""

import errno
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from prism_core.errors import InputError
from prism_core.factors import DEFAULT_CONDITION
from prism_ingest.fields import Fields
from prism_ingest.loading.ledger import READING_LAYOUTS, Ledger, StoredFile
from prism_ingest.loading.parsing import FileParser, Note, OpenedFile, Placement, Tally
from prism_ingest.loading.progress import Progress
from prism_ingest.loading.sources import Source
from prism_ingest.loading.versions import Versions
from prism_ingest.options import (
    DEFAULT_RUN,
    FileReport,
    LoadOptions,
    LoadReport,
    Rejection,
    Run,
)
from prism_ingest.readers.base import NotResponsesError, UnreadableError
from prism_ingest.records.normalise import Rows

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Opener = Callable[[Source, Note], OpenedFile]


class Intake:
    def __init__(
        self, options: LoadOptions, ledger: Ledger, scratch: Path, progress: Progress, opener: Opener | None = None
    ) -> None:
        self._options = options
        self._fields = Fields(options.mapping)
        self._ledger = ledger
        self._open_here = partial(FileParser, options=options, scratch=scratch, advance=progress.advance)
        self._open_elsewhere = opener
        self._progress = progress
        self._unmatched = dict(self._fields.mapping)
        self._reports: list[FileReport] = []
        self._notes: dict[str, None] = {}
        self._tally = Tally()
        self._versions = Versions(ledger, [], replaces=False)

    def report(self) -> LoadReport:
        """Call this once the rows are stored."""
        return LoadReport(tuple(self._reports), (*self._notes, *self._versions.lingering_notes()))

    def rows(self, sources: list[Source]) -> Iterator[Rows]:
        """Yield the rows to store, and enter each file in the ledger. Raise InputError for an unreadable one."""
        self._versions = Versions(self._ledger, sources, replaces=self._options.replace)
        for position, source in enumerate(sources, start=1):
            self._progress.start(f"Reading {source.name} ({position} of {len(sources)})")
            try:
                yield from self._read(source)
            except UnreadableError as error:
                self._skip_or_refuse(source, error)
            except OSError as error:
                if error.errno in DISK_FULL:
                    raise
                raise InputError(f"Cannot read {source.name}: {error.strerror}. Nothing was stored.") from error
        if not self._reports:
            raise InputError(" ".join(["Found no response files to load. Check the path.", *list(self._notes)[:5]]))
        for field, column in self._unmatched.items():
            raise InputError(f"--map {field}={column} matches no column in these files. Check it. Nothing was stored.")
        self._progress.start(f"Storing {sum(file.records for file in self._ledger.new_files):,} records")

    def _skip_or_refuse(self, source: Source, error: UnreadableError) -> None:
        """Skip what a folder holds besides responses, but never a response file with a fault in it."""
        is_other = isinstance(error, NotResponsesError) or (error.line is None and not source.is_named_like_data)
        if source.is_named or not is_other or self._tally.by_run:
            place = source.name if error.line is None else f"{source.name}, line {error.line}"
            raise InputError(f"Cannot load {place}: {error} Nothing was stored.") from error
        self._notes[f"Skipped {source.name}: {str(error).partition('. ')[0]}."] = None

    def _read(self, source: Source) -> Iterator[Rows]:
        self._tally = Tally()
        notes: dict[str, None] = {}

        def note(message: str) -> None:
            notes[f"{source.name}: {message}"] = None

        opened = self._open(source, note)
        content_hash, digest, layout, stated_total, digest_of_bytes = opened.facts
        if digest_of_bytes and self._ledger.copies(digest_of_bytes):
            digest = digest_of_bytes
        live_runs = self._versions.standing_runs(source, digest, content_hash)
        copies = self._ledger.copies(digest)
        is_loaded = bool(copies) and len(live_runs) >= len(copies[0].runs)
        if layout in READING_LAYOUTS:
            is_loaded = self._versions.is_latest(source, digest, content_hash)
        if is_loaded:
            self._unmatched.clear()
        else:
            file = StoredFile(self._ledger.next_file_id, source.name, digest, layout)
            file.location, file.content_hash = source.identity, content_hash
            yield from self._store(opened, file, live_runs, bool(copies), note)
            self._ledger.add(file)
        if outcome := self._versions.settle(source, digest, content_hash, is_stored=not is_loaded):
            note(outcome)
        first, *_ = copies = self._ledger.copies(digest)
        if stated_total not in (None, str(first.records)):
            note(f"its meta.total is {stated_total}, but it holds {first.records:,} records.")
        self._notes |= notes
        self._reports.append(
            FileReport(
                source=source.name,
                layout=first.layout,
                file_id=copies[-1].file_id,
                records=first.runs.total(),
                rejected=first.rejected,
                already_loaded=is_loaded,
                runs=tuple(dict.fromkeys(run for copy in copies for run in copy.live_runs)),
                first_rejections=tuple(Rejection(source.name, *each) for each in first.first_rejections),
                readings=first.readings,
            )
        )

    def _open(self, source: Source, note: Note) -> OpenedFile:
        """Readings are few, and belong to no run's Parquet part, so they are always read in this process."""
        opened = self._open_elsewhere(source, note) if self._open_elsewhere else None
        return opened if opened and opened.facts.layout not in READING_LAYOUTS else self._open_here(source, note)

    def _store(
        self, opened: OpenedFile, file: StoredFile, live_runs: set[Run], is_reload: bool, note: Note
    ) -> Iterator[Rows]:
        ledger, tally = self._ledger, self._tally
        stored = {ledger.run_key(run) for run in live_runs}
        run_key = partial(self._run_key, file, note)
        yield from opened.rows(
            Placement(file.file_id, run_key, ledger.vocabularies, stored if is_reload else None), tally
        )
        file.runs = Counter({ledger.run(key): count for key, count in tally.by_run.items() if key not in stored})
        file.records = file.runs.total() + tally.readings + (0 if is_reload else tally.rejected)
        file.first_rejections = [] if is_reload else tally.first_rejections
        file.unnamed_runs &= set(file.runs)
        file.date, file.declarations = tally.date, tally.declarations
        for field, column in self._fields.mapping.items():
            if field in tally.mapped:
                self._unmatched.pop(field, None)
            else:
                note(f"it has no {column}, so --map {field}={column} did not apply to it.")

    def _run_key(self, file: StoredFile, note: Note, model: str, run_id: str | None, condition: str | None) -> int:
        if condition is None or condition.lower() == DEFAULT_CONDITION:
            condition = DEFAULT_CONDITION
        wanted = run_id or (DEFAULT_RUN if condition == DEFAULT_CONDITION else condition)
        run = self._ledger.run_under(condition, (model, wanted))
        if run != (model, wanted):
            note(
                f"a run has one condition, so the records of {model} in run {wanted!r} "
                f"with the condition {condition!r} are stored as run {run[1]!r}."
            )
        if run_id is None:
            file.unnamed_runs.add(run)
        return self._ledger.run_key(run)
