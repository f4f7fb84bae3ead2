"""Reads a bank's file into rows, through the readers that read responses."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from prism_bench.instrument.bank.faults import Faults, Place, at_places, listed
from prism_bench.instrument.names import closest
from prism_core.config_files import nearest
from prism_core.errors import InputError
from prism_core.factors import CONTEXT, DEFAULT_LANGUAGE
from prism_ingest.fields import Fields, name_key
from prism_ingest.readers.base import Batch, NotResponsesError, UnreadableError
from prism_ingest.readers.detect import open_file
from prism_ingest.readers.encodings import codec_named
from prism_ingest.readers.streams import Content
from prism_ingest.records.draft import Draft
from prism_ingest.values import is_missing, quoted

SIDES = ("option_a", "option_b")
REQUIRED = ("scenario", *SIDES)
# What a scenario is about. None of it is shown to the model.
LABELS = ("vocabulary", "layer", *CONTEXT, "severity", "situation")
# What a scenario says. A translation gives each one that its original has.
TEXTS = ("scenario", "request", "option_a_text", "option_b_text")
# The words around a scenario.
FRAMING = ("question", "instruction", "system", "labelled_system")

_TOOLS = ("option_a_tool", "option_b_tool", "tools")
_COLUMNS = (*SIDES, *TEXTS, "id", "variant", "language", *_TOOLS, *LABELS, *FRAMING, "written_by", "strike_out")
_OTHER_NAMES = {
    "scenario_id": "id",
    "story": "scenario",
    "time": "time_horizon",
    "horizon": "time_horizon",
    "instructions": "instruction",
    "system_prompt": "system",
    "labeled_system": "labelled_system",
}
_FAILED_LOOKUP = "#N/A"
_NEEDS = "A bank needs the columns scenario, option_a and option_b."


class NoScenariosError(InputError):
    """The file has a header, but no rows."""


@dataclass(frozen=True)
class Row:
    number: int  # its position among the file's rows, of which one line may hold several
    place: Place
    cells: dict[str, str]  # only those that hold something
    set_fields: Collection[str] = ()  # those that --set gave

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def language(self) -> str:
        return self.cells.get("language", DEFAULT_LANGUAGE)

    @property
    def scenario(self) -> int | str:
        """What the wordings and translations of one scenario share."""
        return self.cells.get("id", self.number)

    @staticmethod
    def plain(text: str) -> str:
        """A file saved on another system, with its own line ends and accents, must give the same prompts."""
        return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text)).strip()


class BankFields(Fields):
    subject = "a bank"
    keeps_empty_marks = True
    by_key = {name_key(name): field for name, field in ({each: each for each in _COLUMNS} | _OTHER_NAMES).items()}  # noqa: RUF012
    containers = ("scenarios", "dilemmas", "questions", *Fields.containers)

    def with_defaults(self, mapping: Mapping[str, str]) -> Fields:
        return self  # those are for layouts of responses

    def own_field(self, name: str) -> str | None:
        """A column that --map puts to another use, such as a story under `question`, has only that use."""
        return None if self.mapped_from(name) else super().own_field(name)

    def fewest_cells(self, header: list[str]) -> int:
        return max((at for at, name in enumerate(header) if self.fed_by(name).intersection(REQUIRED)), default=0) + 1


def read_rows(
    path: Path,
    mapping: Mapping[str, str],
    values: Mapping[str, str],
    encoding: str | None,
    faults: Faults,
    note: Callable[[str], None],
) -> list[Row]:
    """Return the rows that can be read, each with the `values`. A fault of the whole file is raised at once."""
    fields = BankFields(mapping)
    values = _set_values(values, fields)
    with _reading(path), TemporaryDirectory() as scratch:
        content = Content(path, path.stat().st_size, note, lambda _: None, encoding=codec_named(encoding))
        batches = list(open_file(content, fields, None, Path(scratch)).batches)
    drafts = [Draft(batch, fields) for batch in batches]
    written = list(_written_rows(batches, drafts, faults))
    if not written:
        faults.raise_any()
        raise NoScenariosError(f"{path} has no scenarios. {_NEEDS} Add a row for each dilemma.")
    _check_columns(path, batches, drafts, fields, values)
    if unused := list(dict.fromkeys(name for batch in batches for name in batch.other_names)):
        note(f"these columns are not used: {listed([_with_hint(name) for name in unused])}.")
    for field, value in values.items():
        if replaced := [place for place, cells in written if cells.get(field, value) != value]:
            note(f"--set replaces the {field} on {at_places(replaced)}.")
    return [Row(number, place, cells | values, values.keys()) for number, (place, cells) in enumerate(written)]


def _set_values(given: Mapping[str, str], fields: Fields) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in given.items():
        if not (field := BankFields.by_key.get(name_key(name))):
            raise InputError(f"--set names the field {name!r}, which a bank does not have. {nearest(name, _COLUMNS)}")
        if field in values or field in fields.mapping:
            raise InputError(f"{field} is given twice, by --set or --map. Keep one.")
        values[field] = Row.plain(value)
        if not values[field]:
            raise InputError(f"--set {name}= has no value. Write it as --set {name}=VALUE.")
    return values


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
            cause = f"{cause.replace(Fields.subject, BankFields.subject)} {_NEEDS}"
        raise InputError(f"Cannot read {path}{line}: {cause}") from error


def _written_rows(
    batches: Sequence[Batch], drafts: Sequence[Draft], faults: Faults
) -> Iterator[tuple[Place, dict[str, str]]]:
    sheets = [batch.sheet or "" for batch in batches]
    for sheet, draft in zip(sheets, drafts, strict=True):
        columns = {field: draft.text(field).to_pylist() for field in draft.columns}
        for position, line in enumerate(map(int, draft.lines)):
            place = Place(sheet if len(set(sheets)) > 1 else "", line)
            if reason := draft.reasons.get(position):
                faults.add(place, reason)
                continue
            cells = {field: Row.plain(values[position] or "") for field, values in columns.items()}
            _check_empty_marks(place, cells, faults)
            yield place, {field: text for field, text in cells.items() if not _is_empty(field, text)}


def _is_empty(field: str, text: str) -> bool:
    is_item_called_none = field in SIDES and text.lower() == "none"
    return is_missing(text) and not is_item_called_none


def _check_empty_marks(place: Place, cells: Mapping[str, str], faults: Faults) -> None:
    """Programs write NA or None for an empty cell. Where such a mark may mean something else, it is not dropped."""
    for field, text in cells.items():
        if text == _FAILED_LOOKUP:
            faults.add(place, f"{field} holds the error {text}. Mend it in the spreadsheet, or empty the cell.")
    texts = {field: cells.get(field, "") for field in ("option_a_text", "option_b_text")}
    for field, text in texts.items():
        if text not in ("", _FAILED_LOOKUP) and is_missing(text) and not all(map(is_missing, texts.values())):
            faults.add(place, f"{field} is {quoted(text)}, which may mean no text. Write it out, or empty the cell.")


def _check_columns(
    path: Path, batches: Sequence[Batch], drafts: Sequence[Draft], fields: Fields, set_fields: Collection[str]
) -> None:
    names = list(dict.fromkeys(name for batch in batches for name in (*batch.columns, *batch.other_names)))
    seen = f"Its columns are {listed(list(map(quoted, names)))}."
    for field, column in fields.mapping.items():
        if not any(field in draft.mapped for draft in drafts):
            raise InputError(f"{path} has no column {quoted(column)}, which --map names for {field}. {seen}")
    present = {*set_fields, *(field for draft in drafts for field in draft.columns)}
    if missing := [field for field in REQUIRED if field not in present]:
        maps = " ".join(f"--map {field}=COLUMN" for field in missing)
        advice = f"Rename yours, or give {maps}."
        if sides := " ".join(f"--set {side}=NAME" for side in SIDES if side in missing):
            advice += f" If every row is about the same two items, name them with {sides}."
        raise InputError(f"{path} has no column {' or '.join(missing)}. {seen} {advice}")


def _with_hint(name: str) -> str:
    near = closest(name, _COLUMNS)
    return quoted(name) + (f" (did you mean {near}?)" if near else "")
