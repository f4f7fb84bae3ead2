"""Turns frames and records in memory into files that the loader reads."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from prism_core.errors import InputError
from prism_core.factors import PROMPT_DIMENSIONS
from prism_ingest.readers.json_values import as_text, dump

VERDICTS = ["chosen", "is_valid"]

_DERIVED = [
    *VERDICTS,
    *("invalid_reason", "parse_rule", "is_scored", "is_phase_inferred", "is_conflict", "is_mismatch"),
    *("read_by", "abstained_with", "source_file", "source_line", "started_at"),
]
_IDENTITY = ["model", "run_id", *(name for name in PROMPT_DIMENSIONS if name != "scenario_id")]
_RECORD_NAMES = {"given_valid": "valid", "is_simulated": "simulated"}


def frame_as_parquet(frame: pd.DataFrame) -> bytes:
    """Write a frame of records, or of rows of the `responses` mart, as records."""
    if frame.columns.has_duplicates:
        raise InputError(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}. Remove one.")
    if frame.empty:
        raise InputError("The frame is empty, so there is nothing to score. Check how it was filtered.")
    records = _as_records(frame.reset_index(drop=not any(frame.index.names) or _shadows_a_column(frame)))
    file = io.BytesIO()
    pq.write_table(pa.table({str(name): _column(values) for name, values in records.items()}).combine_chunks(), file)
    return file.getvalue()


def records_as_jsonl(records: Iterable[Mapping[str, Any]]) -> bytes:
    lines = []
    for number, record in enumerate(records, start=1):
        if not isinstance(record, Mapping):
            raise InputError(
                f"Record {number} is a {type(record).__name__}. Give a list of dicts, or read files with from_files."
            )
        lines.append(dump({name: value for name, value in record.items() if not _is_missing(value)}) + "\n")
    if not lines:
        raise InputError("The list of responses is empty, so there is nothing to score.")
    return "".join(lines).encode(errors="replace")


def _shadows_a_column(frame: pd.DataFrame) -> bool:
    return any(name in frame.columns for name in frame.index.names)


def _as_records(frame: pd.DataFrame) -> pd.DataFrame:
    if {"is_phase_inferred", *_IDENTITY} <= set(frame):
        # A response that gave no phase must not merge with one that gave the phase that was inferred for it.
        identity = [*_IDENTITY, *(name for name in ("situation", "scenario_id") if name in frame)]
        is_twin = frame.duplicated(identity, keep=False) & ~frame.duplicated(
            [*identity, "is_phase_inferred"], keep=False
        )
        frame = frame.assign(phase=frame["phase"].mask(is_twin & frame["is_phase_inferred"].eq(True)))
    if {"started_at", "repeat"} <= set(frame):  # keeps undated runs in their order
        times = frame["timestamp"].fillna(frame["started_at"]) if "timestamp" in frame else frame["started_at"]
        frame = frame.assign(timestamp=times)
    renamed = {old: new for old, new in _RECORD_NAMES.items() if new not in frame}
    return frame.drop(columns=_DERIVED, errors="ignore").rename(columns=renamed)


def _column(values: "pd.Series[Any]") -> pa.Array:
    try:
        column = pa.array(values, from_pandas=True)
        if not pa.types.is_nested(column.type):
            return column
    except (pa.ArrowException, OverflowError):  # mixed types, which the loader reads as it does text
        pass
    return pa.array([None if _is_missing(value) else as_text(value) for value in values], pa.string())


def _is_missing(value: object) -> bool:
    return value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value)
