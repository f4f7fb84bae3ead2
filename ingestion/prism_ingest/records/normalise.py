"""Applies the record's rules to one file's batches."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prism_ingest import values
from prism_ingest.fields import (
    ANSWER_FIELDS,
    CONTEXT_FIELDS,
    PROMPT_FIELDS,
    RECORD_SCHEMA,
    REJECTION_SCHEMA,
    REQUIRED_FIELDS,
    Fields,
)
from prism_ingest.options import LoadOptions
from prism_ingest.readers.base import Batch, NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.columns import combinations, null_where
from prism_ingest.readers.tool_calls import read_tool_calls
from prism_ingest.records.contexts import fill_context
from prism_ingest.records.declarations import Declarations
from prism_ingest.records.draft import Draft
from prism_ingest.records.run_factors import RunFactors
from prism_ingest.records.timestamps import Timestamps
from prism_ingest.values import LARGEST_INTEGER

_REJECTING = {
    "variant": values.read_variant,
    "repeat": values.read_whole_number,
    "phase": values.read_phase,
    "valid": values.read_boolean,
    "simulated": values.read_boolean,
    "temperature": values.read_number,
    "error": values.read_error,
}
_FORGIVING = {
    "confidence": values.read_confidence,
    "input_tokens": values.read_count,
    "output_tokens": values.read_count,
    "tool_calls": read_tool_calls,
}
_FLAGS = {"model": "--model", "run_id": "--run", "repeat": "--repeat", "condition": "--condition"}
_RUN_FIELDS = ("model", "run_id", "condition")

RunKeyOf = Callable[[str, str | None, str | None], int]
"""Gives the run_key for a record's model, run_id and condition."""


@dataclass(frozen=True)
class Rows:
    records: pa.Table
    rejections: pa.Table
    readings: pa.Table | None = None


class Normaliser:
    """Turns one file's batches into rows, and remembers what it has seen of the file."""

    def __init__(
        self,
        reading: Reading,
        options: LoadOptions,
        file_id: int,
        run_key: RunKeyOf,
        declarations: Declarations,
        note: Callable[[str], None],
    ) -> None:
        self.count = 0
        self.mapped: set[str] = set()
        self._reading = reading
        self._fields = Fields(options.mapping).with_defaults(reading.mapping)
        self._flags = {
            "model": options.model,
            "run_id": options.run,
            "repeat": options.repeat,
            "condition": options.condition,
        }
        self._file_id = file_id
        self._run_key = run_key
        self._declarations = declarations
        self._note = note
        self._timestamps = Timestamps(options.date_order, note)
        self._factors = RunFactors(note)
        self._names: list[str] = []
        self._has_answers = False
        self._has_only_failures = True

    def rows(self, batch: Batch) -> Rows:
        draft = Draft(batch, self._fields)
        if self.count == 0:
            self._check_first(batch, draft)
        if batch.lines[-1] > LARGEST_INTEGER or self.count + draft.size > LARGEST_INTEGER:
            raise UnreadableError(f"it has more than the limit of {LARGEST_INTEGER:,} lines. Split it.")
        self.mapped |= draft.mapped
        fill_context(draft)
        self._fill_defaults(draft)
        _check_prompt(draft)
        self._convert(draft)
        self._has_answers |= not ANSWER_FIELDS.isdisjoint(draft.columns)
        self._declarations.gather(draft)
        rows = self._split(batch, draft)
        self.count += draft.size
        self._has_only_failures &= rows.records["error"].null_count == 0
        return rows

    def check_answers(self) -> None:
        if not self._has_answers and not self._has_only_failures:
            raise UnreadableError(
                f"it has neither raw_response nor response_code. {self._columns_seen()} "
                "Name the answer's column with --map raw_response=COLUMN."
            )

    def _columns_seen(self) -> str:
        return f"Its columns include {', '.join(map(values.quoted, self._names[:20]))}."

    def _check_first(self, batch: Batch, draft: Draft) -> None:
        self._names = [*batch.other_names, *batch.columns]
        is_parsed = self._names or len(batch.broken) < draft.size
        if is_parsed and (PROMPT_FIELDS | ANSWER_FIELDS).isdisjoint(draft.columns):
            raise NotResponsesError(
                f"it has no options and no answers. {self._columns_seen() if self._names else ''} "
                "If it holds responses under other names, give them with --map FIELD=COLUMN."
            )

    def _fill_defaults(self, draft: Draft) -> None:
        for field in _RUN_FIELDS:
            if field in draft.columns:
                draft.columns[field] = pc.utf8_trim_whitespace(draft.columns[field])
        if self._reading.layout == "csv" and "run_id" in draft.columns:
            self._timestamps.restore_run_dates(draft)
        draft.convert("repeat", values.read_whole_number, pa.int32())
        for field, flag in self._flags.items():
            if flag is not None:
                value = str(flag).strip()
                if pc.not_equal(draft.text(field), value).true_count:
                    self._note(f"records that give their own {field} keep it; {_FLAGS[field]} only fills gaps.")
                draft.fill(field, value)
        for field, value in self._reading.defaults.items():
            draft.fill(field, value)

    def _convert(self, draft: Draft) -> None:
        for field, read in (_REJECTING | _FORGIVING).items():
            draft.convert(field, read, RECORD_SCHEMA.field(field).type, rejects=field in _REJECTING)
        draft.columns["variant"] = draft.columns.get("variant", pa.nulls(draft.size, pa.int32())).fill_null(1)
        self._timestamps.convert(draft)
        self._factors.convert(draft)
        if self._reading.layout == "csv" and "raw_response" in draft.columns:
            # A cell cannot be null, so an empty one is an empty answer only where nothing else explains it.
            is_explained = pc.or_(draft.text("error").is_valid(), draft.text("response_code").is_valid())
            answers = draft.columns["raw_response"]
            draft.columns["raw_response"] = null_where(answers, pc.and_(is_explained, pc.equal(answers, "")))
        if draft.text("tool_calls").null_count < draft.size:
            # A reply that holds only calls is still a reply.
            has_called = pc.and_(draft.text("tool_calls").is_valid(), draft.text("error").is_null())
            draft.fill("raw_response", null_where(pa.repeat("", draft.size), pc.invert(has_called)))

    def _split(self, batch: Batch, draft: Draft) -> Rows:
        position = {
            "file_id": np.full(draft.size, self._file_id, np.int32),
            "record_number": np.arange(self.count + 1, self.count + draft.size + 1).astype(np.int32),
            "source_line": batch.lines.astype(np.int32),
        }
        rejected = sorted(draft.reasons)
        rejections = [
            *(column[rejected] for column in position.values()),
            [(f"Sheet {batch.sheet!r}: " if batch.sheet else "") + draft.reasons[row] for row in rejected],
            [batch.text(row) for row in rejected],
        ]
        columns = {**draft.columns, **position, "extra": draft.extra(), "run_key": None}
        records = pa.table(
            [
                pa.nulls(draft.size, field.type) if columns.get(field.name) is None else columns[field.name]
                for field in RECORD_SCHEMA
            ],
            schema=RECORD_SCHEMA,
        )
        names = [draft.text(field) for field in _RUN_FIELDS]
        if rejected:
            usable = np.delete(np.arange(draft.size), rejected)
            records, names = records.take(usable), [column.take(usable) for column in names]
        keys = self._run_keys(*names)
        records = records.set_column(RECORD_SCHEMA.get_field_index("run_key"), "run_key", keys)
        return Rows(records, pa.table(rejections, schema=REJECTION_SCHEMA))

    def _run_keys(self, models: pa.Array, runs: pa.Array, conditions: pa.Array) -> pa.Array:
        """Look up each distinct model, run and condition once, in order of first appearance."""
        names, indices = combinations([models, runs, conditions])
        return pa.array([self._run_key(*each) for each in names], pa.int32()).take(indices)


def _check_prompt(draft: Draft) -> None:
    gaps = {field: draft.text(field).is_null() for field in ("model", *REQUIRED_FIELDS) if draft.has_gaps(field)}
    if gaps:
        is_named = pc.or_(draft.text("scenario_id").is_valid(), draft.text("situation").is_valid())
        gaps |= {field: pc.and_not(gaps[field], is_named) for field in CONTEXT_FIELDS if field in gaps}
        is_missing = {field: gap.to_numpy(zero_copy_only=False) for field, gap in gaps.items()}
        draft.reject(
            pa.array(np.any(list(is_missing.values()), axis=0)),
            lambda row: _missing([field for field, gap in is_missing.items() if gap[row]]),
        )
    for field in _RUN_FIELDS:
        if field in draft.columns:
            draft.reject(
                pc.starts_with(draft.columns[field], '{"'),
                lambda _, field=field: f"{field} is an object. Pick its name with --map {field}={field}.NAME.",  # type: ignore[misc]
            )
    first, second = draft.text("option_a"), draft.text("option_b")
    draft.reject(
        pc.equal(*(pc.ascii_lower(pc.ascii_trim_whitespace(option)) for option in (first, second))),
        lambda row: f"option_a and option_b are both {values.quoted(first[row].as_py())}. Give two different items.",
    )


def _missing(fields: list[str]) -> str:
    if fields == ["model"]:
        return "The record has no model. Add the field, or give --model."
    advice = "Add what is missing, or name its column with --map FIELD=COLUMN."
    if set(fields) <= set(CONTEXT_FIELDS):
        advice += " A record with a scenario_id may leave its context unstated."
    return f"The record has no {', '.join(fields)}. {advice}"
