"""Prints a query's result as a table, CSV or JSON."""

import csv
import json
import math
import sys
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import chain, count, islice
from typing import Annotated, Any

import typer
from duckdb import DuckDBPyConnection

from prism_bench.cli.terminal import printable, say, show, show_table
from prism_bench.spreadsheet import as_text

_TABLE_ROWS = 1000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")]


def print_result(result: DuckDBPyConnection, form: Format) -> None:
    names: list[str] = []
    for name, *_ in result.description:  # a JSON object would keep only one of two columns with a name
        names.append(next(each for each in chain([name], (f"{name}_{n}" for n in count(1))) if each not in names))
    rows = _rows(result)
    if form is Format.JSON:
        sys.stdout.write("[")
        for number, row in enumerate(rows):
            record = {name: _json_value(cell) for name, cell in zip(names, row, strict=True)}
            sys.stdout.write(f"{',' if number else ''}\n{json.dumps(record, default=str)}")
        sys.stdout.write("\n]\n")
    elif form is Format.CSV:
        writer = csv.writer(sys.stdout)
        writer.writerow(map(_csv_cell, names))
        writer.writerows(map(_csv_cell, row) for row in rows)
    else:
        shown = [[_table_cell(cell) for cell in row] for row in islice(rows, _TABLE_ROWS)]
        show_table(names, shown)
        if next(rows, None):
            say(f"These are the first {_TABLE_ROWS:,} rows. --format csv or json gives them all.")
        elif not shown:
            show("(no rows)")


def _rows(result: DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _json_value(cell: object) -> object:
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, Decimal):
        return float(cell)
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return as_text(printable(cell) if isinstance(cell, str) and sys.stdout.isatty() else cell)


def _table_cell(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:.1e}" if 0 < abs(cell) < 0.0005 else f"{cell:.3f}"
    return str(cell).lower() if isinstance(cell, bool) else cell
