"""What is wrong, where, and how to mend it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Dilemma


class Fault(NamedTuple):
    kind: str
    problem: str
    mend: str


@dataclass(frozen=True)
class Finding:
    """`id` is a scenario's. A finding about many rows has no line, and names its rule, domain, language or item."""

    id: str
    kind: str
    problem: str
    mend: str
    line: int | None = None
    sheet: str | None = None
    language: str | None = None
    other_id: str | None = None  # the scenario that it repeats

    @classmethod
    def on_row(cls, dilemma: "Dilemma", fault: Fault, other_id: str | None = None) -> "Finding":
        return cls(dilemma.id, *fault, dilemma.line, dilemma.place.sheet or None, dilemma.language, other_id)
