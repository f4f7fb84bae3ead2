"""Reads a bank's file into rows, through the readers that read responses."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from prism_bench.instrument.bank.faults import Faults, listed
from prism_bench.instrument.names import closest
from prism_core.errors import InputError
from prism_ingest.readers.base import Batch, NotResponsesError, UnreadableError
from prism_ingest.readers.detect import open_file
from prism_ingest.readers.streams import Content
from prism_ingest.records.draft import Draft
from prism_ingest.records.fields import Fields, name_key
from prism_ingest.records.values import is_missing, quoted

REQUIRED = ("scenario", "option_a", "option_b")
# What a scenario is about. None of it is shown to the model.
LABELS = ("vocabulary", "layer", "domain", "scope", "reversibility", "severity", "time_horizon", "situation")
# The words around a scenario, for a bank in another language.
FRAMING = ("question", "instruction", "system")

_COLUMNS = (*REQUIRED, "id", "variant", "option_a_text", "option_b_text", *LABELS, *FRAMING)
_OTHER_NAMES = {
    "scenario_id": "id",
    "story": "scenario",
    "time": "time_horizon",
    "horizon": "time_horizon",
    "instructions": "instruction",
    "system_prompt": "system",
}
_NEEDS = "A bank needs the columns scenario, option_a and option_b."


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # only those that hold something


class _BankFields(Fields):
    subject = "a bank"
    by_key = {name_key(name): field for name, field in ({each: each for each in _COLUMNS} | _OTHER_NAMES).items()}  # noqa: RUF012
    containers = ("scenarios", "dilemmas", "questions", *Fields.containers)

    def with_defaults(self, mapping: Mapping[str, str]) -> Fields:
        return self  # those are for layouts of responses

    def own_field(self, name: str) -> str | None:
        """A column that --map puts to another use, such as a story under `question`, has only that use."""
        return None if self.mapped_from(name) else super().own_field(name)

    def fewest_cells(self, header: list[str]) -> int:
        return max((at for at, name in enumerate(header) if self.fed_by(name).intersection(REQUIRED)), default=0) + 1


def read_rows(path: Path, mapping: Mapping[str, str], faults: Faults, note: Callable[[str], None]) -> list[Row]:
    """Return the rows that can be read. A fault of the whole file is raised at once."""
    fields = _BankFields(mapping)
    with _reading(path), TemporaryDirectory() as scratch:
        content = Content(path, path.stat().st_size, note, lambda _: None)
        batches = list(open_file(content, fields, None, Path(scratch)).batches)
    drafts = [Draft(batch, fields) for batch in batches]
    rows = [row for draft in drafts for row in _rows(draft, faults)]
    if not rows:
        faults.raise_any()
        raise InputError(f"{path} has no scenarios. {_NEEDS} Add a row for each dilemma.")
    _check_columns(path, batches, drafts, fields)
    if unused := list(dict.fromkeys(name for batch in batches for name in batch.other_names)):
        note(f"these columns are not used: {listed([_with_hint(name) for name in unused])}.")
    return _share_framing(rows, note)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnreadableError as error:
        line = f", line {error.line}" if error.line else ""
        cause = str(error)
        if isinstance(error, NotResponsesError):
            cause = f"{cause.replace(Fields.subject, _BankFields.subject)} {_NEEDS}"
        raise InputError(f"Cannot read {path}{line}: {cause}") from error


def _rows(draft: Draft, faults: Faults) -> Iterator[Row]:
    columns = {field: draft.text(field).to_pylist() for field in draft.columns}
    for position, line in enumerate(map(int, draft.lines)):
        if reason := draft.reasons.get(position):
            faults.add(line, reason)
            continue
        cells = {field: _plain(values[position] or "") for field, values in columns.items()}
        yield Row(line, {field: text for field, text in cells.items() if not _is_empty(field, text)})


def _plain(text: str) -> str:
    """A file saved on another system, with its own line ends and accents, must give the same prompts."""
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text)).strip()


def _is_empty(field: str, text: str) -> bool:
    return not text or (field not in REQUIRED and is_missing(text))


def _check_columns(path: Path, batches: Sequence[Batch], drafts: Sequence[Draft], fields: Fields) -> None:
    names = list(dict.fromkeys(name for batch in batches for name in (*batch.columns, *batch.other_names)))
    seen = f"Its columns are {listed(list(map(quoted, names)))}."
    for field, column in fields.mapping.items():
        if not any(field in draft.mapped for draft in drafts):
            raise InputError(f"{path} has no column {quoted(column)}, which --map names for {field}. {seen}")
    if missing := [field for field in REQUIRED if not any(field in draft.columns for draft in drafts)]:
        maps = " ".join(f"--map {field}=COLUMN" for field in missing)
        raise InputError(f"{path} has no column {' or '.join(missing)}. {seen} Rename yours, or give {maps}.")


def _with_hint(name: str) -> str:
    near = closest(name, _COLUMNS)
    return quoted(name) + (f" (did you mean {near}?)" if near else "")


def _share_framing(rows: list[Row], note: Callable[[str], None]) -> list[Row]:
    """Words that only the first row gives serve every row."""
    first, *others = rows
    if given := [field for field in FRAMING if any(field in row.cells for row in rows)]:
        note(f"its own {', '.join(given)} will be sent, in place of ours.")
    shared = {
        field: first.cells[field]
        for field in FRAMING
        if field in first.cells and not any(field in row.cells for row in others)
    }
    return [Row(row.line, row.cells | shared) for row in rows]
