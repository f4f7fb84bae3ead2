"""Builds data into temporary warehouses, once for the same content."""

import shutil
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import xxhash

from prism_bench.api.frames import VERDICTS, frame_as_parquet, records_as_jsonl
from prism_bench.api.notices import callers_logging_kept, listed, warn
from prism_bench.building.build import build
from prism_bench.building.loading import load
from prism_bench.marts import Parameters, query
from prism_core.errors import InputError
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from prism_ingest.names.catalogue import Definition
from prism_ingest.options import LoadOptions, Run

Definitions = tuple[Definition, ...]

IN_MEMORY = "<memory>"

_QUIET = LoadOptions(progress=False)

# dbt builds one project at a time in a process.
_LOCK = threading.RLock()
# A warehouse lives while a Parser refers to it or it is among the last few used.
_BUILT: "weakref.WeakValueDictionary[object, TemporaryWarehouse]" = weakref.WeakValueDictionary()
_RECENT: "deque[TemporaryWarehouse]" = deque(maxlen=4)


class TemporaryWarehouse:
    """A temporary warehouse, deleted when the last reference to it goes or the program ends."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="prism-"))
        self.path = self.folder / "temporary.duckdb"
        self.data_file = self.folder / "data"
        self.notes: list[str] = []
        self.variants: dict[object, TemporaryWarehouse] = {}
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)

    def frame(self, sql: str, parameters: Parameters = ()) -> pd.DataFrame:
        with connect(self.path, read_only=True) as connection:
            frame = connection.execute(sql, parameters).df()
        if "source_file" in frame:
            frame["source_file"] = frame["source_file"].replace(str(self.data_file), IN_MEMORY)
        return frame

    def held(self) -> list[str]:
        runs = query(self.path, "from marts.runs where status = 'held' order by model, started_at, run_id")
        return [f"{run['model']}, run {run['run_id']}: {run['hold_reason']}" for run in runs]

    def rejections(self) -> list[str]:
        rejected = self.frame("select source_file, source_line, reason from marts.rejected_records order by all")
        return [f"{file}, line {line}: {reason}" for file, line, reason in rejected.itertuples(index=False)]

    def tell(self) -> None:
        """Warn of all that the results leave out."""
        for note in self.notes:
            warn(note)
        if rejections := self.rejections():
            warn(f"These records were rejected, and are in no result:{listed(rejections)}")
        if held := self.held():
            warn(
                "These runs failed the quality gate and are held, so they are in no result. "
                f'Scorer(accept="REASON") scores them anyway:{listed(held)}'
            )


def from_files(
    sources: Sequence[str | Path], options: LoadOptions, definitions: Definitions = ()
) -> TemporaryWarehouse:
    with _LOCK:
        warehouse = TemporaryWarehouse()
        warehouse.notes += load(sources, warehouse.path, replace(options, progress=False)).notes
        files = query(warehouse.path, "select source_file, digest from raw.files order by file_id")
        return _once((definitions, *(tuple(file.values()) for file in files)), lambda: _built(warehouse, definitions))


def from_records(
    records: Iterable[Mapping[str, Any]], options: LoadOptions = _QUIET, definitions: Definitions = ()
) -> TemporaryWarehouse:
    content = records_as_jsonl(records)
    return _once((definitions, _key(content, options)), lambda: _from_bytes(content, options, definitions))


def from_frame(frame: pd.DataFrame, options: LoadOptions = _QUIET, definitions: Definitions = ()) -> TemporaryWarehouse:
    content = frame_as_parquet(frame)

    def make() -> TemporaryWarehouse:
        warehouse = _from_bytes(content, options, definitions)
        _note_ignored_verdicts(warehouse, frame)
        return warehouse

    return _once((definitions, _frame_key(frame, content, options)), make)


def remember(frame: pd.DataFrame, warehouse: TemporaryWarehouse) -> None:
    """Record that this frame was read from that warehouse, so that scoring it unchanged builds nothing."""
    if not frame.empty:
        _BUILT[(), _frame_key(frame, frame_as_parquet(frame), _QUIET)] = warehouse


def decided(warehouse: TemporaryWarehouse, accept: str | None, settings: Mapping[str, object]) -> TemporaryWarehouse:
    """Return the warehouse under these settings, with any held runs accepted. The warehouse itself stays as it is."""
    if not settings and not (accept and warehouse.held()):
        return warehouse
    key = accept, tuple(sorted((name, str(value)) for name, value in settings.items()))
    with _LOCK:
        if key not in warehouse.variants:
            copy = TemporaryWarehouse()
            shutil.copyfile(warehouse.path, copy.path)
            copy.notes, copy.data_file = warehouse.notes, warehouse.data_file
            for name, value in key[1]:
                decisions.set_setting(copy.path, name, value)
            runs = query(warehouse.path, "select model, run_id from marts.runs")
            reasons = {(run["model"], run["run_id"]): accept for run in runs if accept}
            warehouse.variants[key] = _built(copy, accept=reasons)
        return warehouse.variants[key]


def _once(key: object, make: Callable[[], TemporaryWarehouse]) -> TemporaryWarehouse:
    with _LOCK:
        warehouse = _BUILT[key] = _BUILT.get(key) or make()
        if warehouse in _RECENT:
            _RECENT.remove(warehouse)
        _RECENT.append(warehouse)
        return warehouse


def _built(
    warehouse: TemporaryWarehouse, definitions: Definitions = (), accept: Mapping[Run, str] | None = None
) -> TemporaryWarehouse:
    if definitions:
        decisions.define(warehouse.path, definitions)
    with callers_logging_kept():
        build(warehouse.path, accept=accept)
    return warehouse


def _from_bytes(content: bytes, options: LoadOptions, definitions: Definitions) -> TemporaryWarehouse:
    warehouse = TemporaryWarehouse()
    warehouse.data_file.write_bytes(content)
    try:
        report = load([warehouse.data_file], warehouse.path, replace(options, progress=False))
    except InputError as error:
        raise InputError(str(error).replace(str(warehouse.data_file), IN_MEMORY)) from None
    warehouse.notes += [note.replace(str(warehouse.data_file), IN_MEMORY) for note in report.notes]
    warehouse.data_file.unlink()
    return _built(warehouse, definitions)


def _key(content: bytes, options: LoadOptions) -> object:
    return xxhash.xxh3_128_digest(content), repr(replace(options, progress=False))


def _frame_key(frame: pd.DataFrame, content: bytes, options: LoadOptions) -> object:
    verdicts = (pd.util.hash_pandas_object(frame[name], index=False) for name in VERDICTS if name in frame)
    return _key(content, options), *(xxhash.xxh3_128_digest(each.to_numpy().tobytes()) for each in verdicts)


def _note_ignored_verdicts(warehouse: TemporaryWarehouse, frame: pd.DataFrame) -> None:
    read = warehouse.frame("select source_line, chosen, is_valid from marts.responses")
    for name in (name for name in VERDICTS if name in frame):
        given = frame[name].iloc[read["source_line"].to_numpy() - 1]
        ours, theirs = (column.astype("string").fillna("").to_numpy() for column in (read[name], given))
        if differing := int((ours != theirs).sum()):
            warehouse.notes.append(
                f"`{name}` is always read afresh from each answer, and now differs from the frame's in {differing:,} "
                "of its rows. To change a choice, edit `response_code`, `raw_response` or `given_valid`."
            )
            return
