"""Reads a command's files one after another, and accounts for every record in them."""

import errno
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from prism_ingest.errors import InputError
from prism_ingest.loading.ledger import Ledger, StoredFile
from prism_ingest.loading.progress import Progress
from prism_ingest.loading.sources import Source, local_file
from prism_ingest.loading.versions import Versions
from prism_ingest.options import (
    DEFAULT_CONDITION,
    DEFAULT_RUN,
    REJECTIONS_SHOWN,
    FileReport,
    LoadOptions,
    LoadReport,
    Rejection,
    Run,
)
from prism_ingest.readers import limits
from prism_ingest.readers.base import NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.detect import open_file
from prism_ingest.readers.json_layouts import ARCHIVE
from prism_ingest.readers.json_values import dump
from prism_ingest.readers.streams import Content
from prism_ingest.records.declarations import Declarations
from prism_ingest.records.fields import Fields
from prism_ingest.records.normalise import Normaliser, Rows
from prism_ingest.records.timestamps import read_timestamp

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# Waiting for a usable record for ever would let a file of junk fill the disk with rejections.
_MOST_LEADING_REJECTIONS = 100_000
_MOST_HELD = 64 * limits.MIB


class Intake:
    def __init__(self, options: LoadOptions, ledger: Ledger, scratch: Path, progress: Progress) -> None:
        self._options = options
        self._fields = Fields(options.mapping)
        self._ledger = ledger
        self._scratch = scratch
        self._progress = progress
        self._unmatched = dict(self._fields.mapping)
        self._reports: list[FileReport] = []
        self._notes: dict[str, None] = {}
        self._has_rows = False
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
        if source.is_named or not is_other or self._has_rows:
            place = source.name if error.line is None else f"{source.name}, line {error.line}"
            raise InputError(f"Cannot load {place}: {error} Nothing was stored.") from error
        self._notes[f"Skipped {source.name}: {str(error).partition('. ')[0]}."] = None

    def _read(self, source: Source) -> Iterator[Rows]:
        self._has_rows = False
        notes: dict[str, None] = {}

        def note(message: str) -> None:
            notes[f"{source.name}: {message}"] = None

        path = local_file(source, self._scratch)
        content = Content(path, path.stat().st_size, note, self._progress.advance)
        content_hash = content.hash()
        reading = open_file(content, self._fields, source.folder, self._scratch)
        digest = self._digest(content_hash, reading)
        live_runs = self._versions.standing_runs(source, digest, content_hash)
        copies = self._ledger.copies(digest)
        is_loaded = bool(copies) and len(live_runs) >= len(copies[0].runs)
        if is_loaded:
            self._unmatched.clear()
        else:
            file = StoredFile(self._ledger.next_file_id, source.name, digest, reading.layout)
            file.location, file.content_hash = source.identity, content_hash
            file.date = self._file_date(reading, note)
            yield from self._store(reading, file, live_runs, bool(copies), note)
            self._ledger.add(file)
        if outcome := self._versions.settle(source, digest, content_hash, is_stored=not is_loaded):
            note(outcome)
        first, *_ = copies = self._ledger.copies(digest)
        if reading.stated_total not in (None, str(first.records)):
            note(f"its meta.total is {reading.stated_total}, but it holds {first.records:,} records.")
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
            )
        )

    def _store(
        self, reading: Reading, file: StoredFile, live_runs: set[Run], is_reload: bool, note: Callable[[str], None]
    ) -> Iterator[Rows]:
        declarations = Declarations(self._ledger.vocabularies)
        run_key = partial(self._run_key, file, note)
        normaliser = Normaliser(reading, self._options, file.file_id, run_key, declarations, note)
        live_keys = pa.array([self._ledger.run_key(run) for run in live_runs], pa.int32())
        held: list[Rows] = []  # until a usable record shows that this is a response file
        for batch in reading.batches:
            file.records += len(batch.lines)
            rows = normaliser.rows(batch)
            if is_reload:  # its rejections and its other runs are stored already
                dropped = rows.records.filter(pc.invert(pc.is_in(rows.records["run_key"], live_keys)))
                file.records -= len(rows.records) - len(dropped) + len(rows.rejections)
                rows = Rows(dropped, rows.rejections.slice(0, 0))
            counts = rows.records["run_key"].value_counts().to_pylist()
            file.runs += Counter({self._ledger.run(each["values"]): each["counts"] for each in counts})
            shown = rows.rejections.slice(0, REJECTIONS_SHOWN - len(file.first_rejections)).to_pylist()
            file.first_rejections += [(each["source_line"], each["reason"]) for each in shown]
            held.append(rows)
            if file.runs or is_reload:
                self._has_rows = True
                yield from held
                held.clear()
            elif file.records >= _MOST_LEADING_REJECTIONS or sum(each.rejections.nbytes for each in held) > _MOST_HELD:
                break
        if not file.records:
            raise NotResponsesError("it holds no records. Check that the program that wrote it finished.")
        if not file.runs:
            line, reason = file.first_rejections[0]
            raise UnreadableError(f"{reason} No usable record was found among {file.records:,}.", line)
        normaliser.check_answers()
        file.unnamed_runs &= set(file.runs)
        file.declarations = declarations.found
        for field, column in self._fields.mapping.items():
            if field in normaliser.mapped:
                self._unmatched.pop(field, None)
            else:
                note(f"it has no {column}, so --map {field}={column} did not apply to it.")

    def _run_key(
        self, file: StoredFile, note: Callable[[str], None], model: str, run_id: str | None, condition: str | None
    ) -> int:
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

    def _digest(self, content_hash: str, reading: Reading) -> str:
        """Hash the bytes, and all else that decides what they mean."""
        options = self._options
        folder = reading.defaults.get("model") if reading.layout == ARCHIVE and not options.model else None
        meaning = [options.model, options.run, options.repeat, self._fields.mapping, options.date_order, folder]
        if options.condition:  # only then, so that files loaded before there were conditions are still known
            meaning.append(options.condition)
        flags = {"model": options.model, "run_id": options.run}
        meaning += [reading.defaults[field] for field in reading.from_place if not flags[field]]
        return xxhash.xxh3_128_hexdigest(dump([content_hash, *meaning]).encode())

    def _file_date(self, reading: Reading, note: Callable[[str], None]) -> datetime | None:
        if reading.date is None:
            return None
        with suppress(ValueError):
            return read_timestamp(reading.date, self._options.date_order)[0].replace(tzinfo=None)
        note(f"its meta.date, {reading.date[:80]!r}, is not a clear date, so it does not order the run.")
        return None
