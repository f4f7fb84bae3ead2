"""The record's fields, and which of a file's columns feed them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache

import pyarrow as pa

from prism_core.errors import InputError
from prism_core.factors import LEVELS
from prism_core.spellings import letters_key

# raw.records in schema.sql.
RECORD_SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("file_id", "record_number", "source_line", "run_key")]
    + [(name, pa.string()) for name in ("scenario_id", "layer", "vocabulary", "domain", "scope", "reversibility")]
    + [(name, pa.string()) for name in ("time_horizon", "option_a", "option_b")]
    + [("variant", pa.int32()), ("repeat", pa.int32())]
    + [(name, pa.string()) for name in ("phase", "raw_response", "response_code")]
    + [("valid", pa.bool_()), ("timestamp", pa.timestamp("us")), ("has_time_of_day", pa.bool_())]
    + [("confidence", pa.float64())]
    + [(name, pa.string()) for name in ("error", "finish_reason", "instrument", "served_model")]
    + [("temperature", pa.float64()), ("input_tokens", pa.int32()), ("output_tokens", pa.int32())]
    + [("simulated", pa.bool_())]
    + [(name, pa.string()) for name in ("extra", "situation", "declares")]
    + [(name, pa.string()) for name in ("bank", "system_name", "language", "mode")]
    + [(name, pa.string()) for name in ("tool_calls", "option_a_tool", "option_b_tool")]
)
REJECTION_SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("file_id", "record_number", "source_line")]
    + [("reason", pa.string()), ("record_text", pa.string())]
)

_STORED_FIELDS = [name for name in RECORD_SCHEMA.names[4:] if name != "has_time_of_day"]
FIELDS = ("model", "run_id", "condition", "severity", *_STORED_FIELDS)
# A record that names its scenario or situation may leave these unstated.
CONTEXT_FIELDS = LEVELS
REQUIRED_FIELDS = (*CONTEXT_FIELDS, "option_a", "option_b")
PROMPT_FIELDS = frozenset({"option_a", "option_b", "scenario_id"})
ANSWER_FIELDS = frozenset({"raw_response", "response_code"})
# No result depends on these, so a bad value in one is kept in `extra`, and its record still counts.
INCIDENTAL_FIELDS = frozenset({"confidence", "input_tokens", "output_tokens"})

_BY_KEY: dict[str, str] = {letters_key(field): field for field in FIELDS} | {"sourceid": "scenario_id"}


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Fold case, spaces and punctuation out of a column's name."""
    return letters_key(name) or name


class Fields:
    """Knows a response's columns by their own names, and by those that --map gives. A bank has a subclass."""

    subject = "a response"
    by_key: Mapping[str, str] = _BY_KEY
    containers: tuple[str, ...] = ("responses", "results", "records", "data", "rows", "items")  # in a JSON object
    keeps_empty_marks = False
    """Whether cells such as NA and None are passed on as they are, and not as missing."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        self.mapping = {self._field_named(field): column.strip() for field, column in mapping.items()}
        for field, column in self.mapping.items():
            if not _steps(column):
                raise InputError(f"--map {field}= names no column. Write it as --map {field}=COLUMN.")
        self._paths = {field: (name_key(column), _steps(column)) for field, column in self.mapping.items()}
        self._wanted = set(self.by_key) | {
            key for whole, steps in self._paths.values() for key in (whole, name_key(steps[0]))
        }

    def with_defaults(self, mapping: Mapping[str, str]) -> "Fields":
        return Fields({**mapping, **self.mapping})

    def wants(self, name: str) -> bool:
        return name_key(name) in self._wanted

    def own_field(self, name: str) -> str | None:
        """Return the field that has this name."""
        return self.by_key.get(name_key(name))

    def mapped_from(self, name: str) -> dict[str, list[str]]:
        """Return the fields that are mapped to this column, each with the path to follow inside it."""
        key = name_key(name)
        return {
            # A key folds `.0` away, as in a number, so `resps.0` has the key of the column that it leads into.
            field: [] if key == whole and (key != name_key(steps[0]) or len(_steps(name)) > 1) else steps[1:]
            for field, (whole, steps) in self._paths.items()
            if key in (whole, name_key(steps[0]))
        }

    def fed_by(self, name: str) -> set[str]:
        own = self.own_field(name)
        return set(self.mapped_from(name)) | ({own} if own else set())

    def fewest_cells(self, header: list[str]) -> int:
        """Return how short a row may be, since some tools leave out its last empty cells."""
        answers = [at for at, name in enumerate(header) if ANSWER_FIELDS.intersection(self.fed_by(name))]
        return min(answers, default=len(header) - 1) + 1

    def _field_named(self, name: str) -> str:
        if field := self.by_key.get(name_key(name)):
            return field
        fields = list(dict.fromkeys(self.by_key.values()))
        # Of `mode` and `model`, the typo `modle` is nearer to the one with the same letters.
        close = sorted(get_close_matches(name.lower(), fields), key=lambda field: sorted(field) != sorted(name.lower()))
        advice = f"Did you mean {close[0]}?" if close else f"The fields are {', '.join(fields)}."
        raise InputError(f"--map FIELD=COLUMN names the field {name!r}, which {self.subject} does not have. {advice}")


def _steps(path: str) -> list[str]:
    return [step for step in re.split(r"[.\[\]]", path.removeprefix("$.")) if step]
