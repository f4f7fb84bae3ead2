"""Has DuckDB stream a query into a file."""

from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.export.descriptions import Description
from prism_bench.export.options import FileFormat
from prism_bench.spreadsheet import as_text
from prism_core.storage.warehouse import sql_text

_RISKY_STARTS = "".join(rf"\x{code:02x}" for code in range(128) if as_text(chr(code)) != chr(code))
_OPTIONS = {
    FileFormat.PARQUET: "format parquet, compression zstd",
    FileFormat.JSONL: "format json",
    FileFormat.CSV: "format csv, header",
}


@dataclass(frozen=True)
class Table:
    """One exported table. `stem` is its path in the export, without the format's ending."""

    stem: str
    description: Description
    types: dict[str, str]
    rows: int


def column_types(connection: DuckDBPyConnection, query: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in connection.execute(f"describe {query}").fetchall()}


def write_query(
    connection: DuckDBPyConnection, query: str, path: Path, form: FileFormat, *, marks_escapes: bool = False
) -> int:
    """Write the rows in the query's order, and return their number."""
    columns = [f'{_cell(name, kind, form)} as "{name}"' for name, kind in column_types(connection, query).items()]
    if marks_escapes and form is FileFormat.CSV:
        columns.append("true as csv_escaped")
    path.parent.mkdir(exist_ok=True)
    [(rows,)] = connection.execute(
        f"copy (select {', '.join(columns)} from ({query})) "
        f"to {sql_text(path.absolute())} ({_OPTIONS[form]}, preserve_order true)"
    ).fetchall()
    return int(rows)


def _cell(name: str, kind: str, form: FileFormat) -> str:
    column = f'"{name}"'
    if kind == "TIMESTAMP" and form is not FileFormat.PARQUET:
        return f"strftime({column}, '%Y-%m-%dT%H:%M:%S.%fZ')"
    if kind == "VARCHAR" and form is FileFormat.CSV:
        # A test against a list would be shorter, but DuckDB runs one as a join that shuffles the rows.
        return rf"regexp_replace({column}, '^[{_RISKY_STARTS}]', '''\0')"
    return column
