"""Turns one file into rows. It needs no warehouse, so a cluster's workers run it too."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from prism_ingest.fields import RECORD_SCHEMA, REJECTION_SCHEMA, Fields
from prism_ingest.loading.sources import Source, local_file
from prism_ingest.names.catalogue import Definition
from prism_ingest.options import REJECTIONS_SHOWN, LoadOptions
from prism_ingest.readers import limits
from prism_ingest.readers.base import NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.detect import open_file
from prism_ingest.readers.encodings import codec_named
from prism_ingest.readers.json_layouts import ARCHIVE
from prism_ingest.readers.json_values import dump
from prism_ingest.readers.streams import Content
from prism_ingest.readings import open_readings
from prism_ingest.records.declarations import Declarations
from prism_ingest.records.normalise import Normaliser, Rows, RunKeyOf
from prism_ingest.records.timestamps import read_timestamp

Note = Callable[[str], None]

# Waiting for a usable record for ever would let a file of junk fill the disk with rejections.
_MOST_LEADING_REJECTIONS = 100_000
_MOST_HELD = 64 * limits.MIB


class Facts(NamedTuple):
    """What is known of a file before its records are read."""

    content_hash: str
    digest: str
    layout: str
    stated_total: object
    digest_of_bytes: str | None = None
    """What formats 1 and 2 knew the file by, which differs where `digest` rests on its records."""


@dataclass(frozen=True)
class Placement:
    """What the warehouse decides about a file's records."""

    file_id: int
    run_key: RunKeyOf
    vocabularies: list[Definition]
    stored_runs: Collection[int] | None = None
    """Given if the file was loaded before: these runs and its rejections are stored already, and are left out."""


@dataclass
class Tally:
    """What a file's records came to, whether or not they were left out."""

    by_run: Counter[int] = field(default_factory=Counter)
    rejected: int = 0
    readings: int = 0
    first_rejections: list[tuple[int, str]] = field(default_factory=list)
    declarations: list[Definition] = field(default_factory=list)
    mapped: set[str] = field(default_factory=set)
    date: datetime | None = None

    def add(self, rows: Rows) -> None:
        counts = rows.records["run_key"].value_counts().to_pylist()
        self.by_run.update({each["values"]: each["counts"] for each in counts})
        self.rejected += len(rows.rejections)
        shown = rows.rejections.slice(0, REJECTIONS_SHOWN - len(self.first_rejections)).to_pylist()
        self.first_rejections += [(each["source_line"], each["reason"]) for each in shown]


class OpenedFile(Protocol):
    facts: Facts

    def rows(self, placement: Placement, tally: Tally) -> Iterator[Rows]:
        """Yield the rows to append to the raw tables, and fill in the tally. Raise UnreadableError at a fault."""


class FileParser:
    """A file that is read in this process."""

    def __init__(
        self, source: Source, note: Note, options: LoadOptions, scratch: Path, advance: Callable[[float], None]
    ) -> None:
        self._options = options
        self._note = note
        path = local_file(source, scratch)
        content = Content(path, path.stat().st_size, note, advance, options.encoding)
        content_hash = content.hash()
        self._readings = open_readings(content, source.name, scratch)
        if self._readings:
            self.facts = Facts(content_hash, content_hash, self._readings.layout, None)  # no flag changes its meaning
            return
        self._reading = reading = open_file(content, Fields(options.mapping), source.folder, scratch)
        digest, of_bytes = (
            _digest(each, reading, options) for each in (reading.identity or content_hash, content_hash)
        )
        self.facts = Facts(content_hash, digest, reading.layout, reading.stated_total, of_bytes)

    def rows(self, placement: Placement, tally: Tally) -> Iterator[Rows]:
        if self._readings:
            tally.readings = self._readings.count
            yield Rows(
                RECORD_SCHEMA.empty_table(), REJECTION_SCHEMA.empty_table(), self._readings.rows(placement.file_id)
            )
            return
        tally.date = self._date()
        declarations = Declarations(placement.vocabularies)
        normaliser = Normaliser(
            self._reading, self._options, placement.file_id, placement.run_key, declarations, self._note
        )
        held: list[Rows] = []  # until a usable record shows that this is a response file
        for batch in self._reading.batches:
            rows = normaliser.rows(batch)
            tally.add(rows)
            held.append(rows if placement.stored_runs is None else _without(placement.stored_runs, rows))
            if tally.by_run:
                yield from held
                held.clear()
            elif (
                tally.rejected >= _MOST_LEADING_REJECTIONS or sum(each.rejections.nbytes for each in held) > _MOST_HELD
            ):
                break
        _require_usable_record(tally)
        normaliser.check_answers()
        tally.declarations, tally.mapped = declarations.found, normaliser.mapped

    def _date(self) -> datetime | None:
        date = self._reading.date
        if date is None:
            return None
        with suppress(ValueError):
            return read_timestamp(date, self._options.date_order)[0].replace(tzinfo=None)
        self._note(f"its meta.date, {date[:80]!r}, is not a clear date, so it does not order the run.")
        return None


def _without(stored_runs: Collection[int], rows: Rows) -> Rows:
    is_stored = pc.is_in(rows.records["run_key"], pa.array(list(stored_runs), pa.int32()))
    return Rows(rows.records.filter(pc.invert(is_stored)), rows.rejections.slice(0, 0))


def _require_usable_record(tally: Tally) -> None:
    if tally.by_run:
        return
    if not tally.rejected:
        raise NotResponsesError("it holds no records. Check that the program that wrote it finished.")
    line, reason = tally.first_rejections[0]
    raise UnreadableError(f"{reason} No usable record was found among {tally.rejected:,}.", line)


def _digest(content_hash: str, reading: Reading, options: LoadOptions) -> str:
    """Hash the bytes, and all else that decides what they mean."""
    folder = reading.defaults.get("model") if reading.layout == ARCHIVE and not options.model else None
    meaning = [options.model, options.run, options.repeat, Fields(options.mapping).mapping, options.date_order, folder]
    if options.condition:  # only then, so that files loaded before there were conditions are still known
        meaning.append(options.condition)
    if options.encoding:
        meaning.append(codec_named(options.encoding))
    flags = {"model": options.model, "run_id": options.run}
    meaning += [reading.defaults[name] for name in reading.from_place if not flags[name]]
    return xxhash.xxh3_128_hexdigest(dump([content_hash, *meaning]).encode())
