"""What a load is told, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from prism_core.errors import InputError
from prism_core.factors import DEFAULT_CONDITION as DEFAULT_CONDITION
from prism_ingest.readers.encodings import codec_named
from prism_ingest.values import LARGEST_INTEGER

DEFAULT_RUN = "default"
REJECTIONS_SHOWN = 5

Run = tuple[str, str]  # model, run_id


@dataclass(frozen=True)
class LoadOptions:
    """The flags of `prism load`. `model`, `run`, `repeat` and `condition` fill in for records that lack the field."""

    model: str | None = None
    run: str | None = None
    repeat: int | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    progress: bool = True
    condition: str | None = None
    replace: bool = False
    """Whether the files take the place of all that their paths gave before."""
    encoding: str | None = None
    """For text files that are not Unicode."""

    def __post_init__(self) -> None:
        for flag, name in (("--model", self.model), ("--run", self.run), ("--condition", self.condition)):
            if name is not None and not (name.strip() and name.isprintable()):
                raise InputError(f"{flag} is {name!r}. Give it a name in plain text, or leave it out.")
        if self.repeat is not None and not 0 <= self.repeat <= LARGEST_INTEGER:
            raise InputError(f"--repeat is {self.repeat}. Give a whole number, such as 2 for the first retest.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"--date-order is {self.date_order!r}. Give dmy (day first) or mdy (month first).")
        codec_named(self.encoding)


@dataclass(frozen=True)
class Rejection:
    """A record that could not be used."""

    source: str
    line: int
    reason: str


@dataclass(frozen=True)
class FileReport:
    """One file of a load. `records` are the usable ones, so the file holds `records + rejected`."""

    source: str
    layout: str
    file_id: int
    records: int
    rejected: int
    already_loaded: bool
    runs: tuple[Run, ...]
    first_rejections: tuple[Rejection, ...]
    readings: int = 0
    """The rows of a judge's file or a review sheet, which holds no records."""


@dataclass(frozen=True)
class LoadReport:
    """What the files of one command hold, whether it stored them or an earlier one did."""

    files: tuple[FileReport, ...]
    notes: tuple[str, ...]

    @property
    def runs(self) -> list[Run]:
        """The (model, run_id) pairs in these files, in order of first appearance."""
        return list(dict.fromkeys(run for file in self.files for run in file.runs))

    @property
    def records(self) -> int:
        return sum(file.records for file in self.files)

    @property
    def readings(self) -> int:
        return sum(file.readings for file in self.files)

    @property
    def rejected(self) -> int:
        return sum(file.rejected for file in self.files)

    @property
    def first_rejections(self) -> list[Rejection]:
        """A few to show. The `rejected_records` mart has them all."""
        return [rejection for file in self.files for rejection in file.first_rejections][:REJECTIONS_SHOWN]
