"""Reads files as a load does, without dlt and a warehouse file, so that a case costs milliseconds."""

import copy
import csv
import io
import json
import tempfile
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import duckdb

from prism_core.storage.warehouse import connect
from prism_ingest.loading.intake import Intake
from prism_ingest.loading.ledger import Ledger
from prism_ingest.loading.progress import Progress
from prism_ingest.loading.sources import find_sources
from prism_ingest.options import LoadOptions, LoadReport

POSITION = ("file_id", "record_number", "source_line")


@dataclass
class Read:
    records: list[dict]
    rejections: list[dict]
    report: LoadReport
    counted: int

    def column(self, name):
        return [record[name] for record in self.records]

    @property
    def content(self):
        return [{name: value for name, value in each.items() if name not in POSITION} for each in self.records]

    @property
    def rejected_lines(self):
        return [rejection["source_line"] for rejection in self.rejections]


@cache
def _empty_ledger():
    connection = duckdb.connect()
    connection.execute(files("prism_core.storage").joinpath("schema.sql").read_text(encoding="utf-8"))
    return Ledger(connection)


def read(content, name="responses", **options):
    """Read a path, or a file with these bytes or this text."""
    with tempfile.TemporaryDirectory() as folder:
        scratch, path = Path(folder), content
        if not isinstance(content, Path):
            path = scratch / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        empty = _empty_ledger()
        ledger = copy.deepcopy(empty, {id(empty.connection): empty.connection})
        intake = Intake(LoadOptions(**options), ledger, scratch, Progress(is_shown=False))
        rows = list(intake.rows(find_sources([path], scratch / "w.duckdb", print)))
    records = [record for each in rows for record in each.records.to_pylist()]
    for record in records:
        run = record["model"], record["run_id"] = ledger.run(record.pop("run_key"))
        record["condition"] = ledger.files[record["file_id"] - 1].live_runs[run]
        record["extra"] = record["extra"] and json.loads(record["extra"])
    rejections = [rejection for each in rows for rejection in each.rejections.to_pylist()]
    return Read(records, rejections, intake.report(), sum(file.records for file in ledger.new_files))


def jsonl(*records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def table(*records, **dialect):
    text = io.StringIO()
    names = list(dict.fromkeys(name for each in records for name in each))
    writer = csv.DictWriter(text, names, **dialect)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


def query(warehouse, sql):
    with connect(warehouse, read_only=True) as connection:
        return connection.execute(sql).fetchall()
