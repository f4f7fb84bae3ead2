"""Keys and groups of the marts' rows."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from prism_bench.marts import Row


def run_key(row: Row) -> tuple[str, str]:
    return row["model"], row["run_id"]


def series_key(row: Row) -> tuple[str, str]:
    return row["model"], row["condition"]


def matching(rows: Iterable[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[column] == value for column, value in wanted.items())]


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return dict(groups)
