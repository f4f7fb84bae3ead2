"""What an export is told, and what it reports."""

from dataclasses import dataclass
from enum import StrEnum

from prism_core.errors import InputError


class FileFormat(StrEnum):
    """Ordered by how well each keeps types: the metadata reads through the first one written."""

    PARQUET = "parquet"
    JSONL = "jsonl"
    CSV = "csv"


@dataclass(frozen=True)
class About:
    """What only the data's owner can state."""

    name: str = "prism-responses"
    license: str | None = None
    creator: str | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        for option, text in vars(self).items():
            if text is not None and not (text.strip() and text.isprintable()):
                raise InputError(f"--{option} is {text!r}. Give one line of plain text, or leave it out.")
        if self.url is not None and not is_address(self.url):
            raise InputError(f"--url is {self.url!r}. Give the http(s) address where the dataset will be published.")


@dataclass(frozen=True)
class ExportReport:
    files: int
    size: int
    notes: tuple[str, ...]


def is_address(text: str) -> bool:
    return text.startswith(("http://", "https://")) and " " not in text
