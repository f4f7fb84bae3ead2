"""A finding, and the phrasing that all kinds share."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.words import listed

MOST_EXAMPLES = 3
TOPICS = {"V": "Values", "E": "Evidence", "S": "Sources"}


@dataclass(frozen=True)
class Finding:
    """A headline, the sentences behind it, the section that shows it, and the caveats on the runs that it rests on."""

    topic: str
    headline: str
    details: list[str]
    section: str
    caveats: list[str] = field(default_factory=list)
    is_warning: bool = False


def caveats_on(content: Content, rows: list[Row], vocabulary: str | None = None) -> list[str]:
    return labels(content.caveats((row["model"] for row in rows), vocabulary), rows)


def labels(caveats: list[Row], rows: list[Row]) -> list[str]:
    """Name each caveat once, with its models unless it holds for all that the finding is about."""
    everyone = {row["model"] for row in rows}
    return [
        name if {row["model"] for row in group} == everyone else f"{name}: {listed(row['model'] for row in group)}"
        for name, group in grouped(caveats, "caveat").items()
    ]


def verb(subjects: list[Row], one: str, many: str) -> str:
    return one if len(subjects) == 1 else many


def examples(sentences: list[str], noun: str) -> list[str]:
    rest = len(sentences) - MOST_EXAMPLES
    return sentences if rest <= 1 else [*sentences[:MOST_EXAMPLES], f"{count(rest, f'more {noun}')} are shown below."]


def grouped(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    return {key: group for (key,), group in grouped_by(rows, column)}


def grouped_by(rows: Iterable[Row], *columns: str) -> list[tuple[tuple[str, ...], list[Row]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return list(groups.items())
