"""Loading into a real warehouse: what is stored, once, and all or nothing."""

import json
import shutil

import pytest

from ingest.reading import jsonl, query
from prism_core.errors import InputError
from prism_core.storage.warehouse import connect
from prism_ingest.fields import RECORD_SCHEMA, REJECTION_SCHEMA
from prism_ingest.load import LoadOptions, load
from support import record, write_jsonl

STORED = "select file_id, record_number, run_key from raw.records"
UNACCOUNTED = """
    select file_id from raw.files
    where records != (select count(*) from raw.records where file_id = files.file_id)
        + (select count(*) from raw.rejections where file_id = files.file_id)
"""


@pytest.fixture
def warehouse(tmp_path):
    return tmp_path / "w" / "prism.duckdb"


def drop(warehouse, run_id):
    with connect(warehouse) as connection:
        connection.execute("insert into decisions.drops select 'm', ?, max(file_id), now() from raw.files", [run_id])


def test_files_are_stored_in_order_of_path_with_their_runs_and_rejections(tmp_path, warehouse):
    later = write_jsonl(tmp_path / "b.jsonl", [record(run_id="r2"), record(variant="x"), record()])
    earlier = tmp_path / "a.json"
    meta = {"model": "m", "date": "20260316"}
    earlier.write_text(json.dumps({"meta": meta, "responses": [{"id": "L3_MED_1-3_2_E1_E7_v2", "choice": "A"}]}))
    report = load([later, earlier], warehouse)
    assert (report.runs, report.records, report.rejected) == ([("m", "20260316"), ("m", "r2"), ("m", "r1")], 3, 1)
    assert [(each.source, each.line) for each in report.first_rejections] == [(str(later), 2)]
    assert query(warehouse, STORED) == [(1, 1, 1), (2, 1, 2), (2, 3, 3)]
    assert query(warehouse, "select layout, records, file_date::varchar from raw.files") == [
        ("aio-raw", 1, "2026-03-16 00:00:00"),
        ("jsonl", 3, None),
    ]
    assert query(warehouse, "select file_id, run_key, run_id, records from raw.file_runs") == [
        (1, 1, "20260316", 1),
        (2, 2, "r2", 1),
        (2, 3, "r1", 1),
    ]
    for name, schema in (("records", RECORD_SCHEMA), ("rejections", REJECTION_SCHEMA)):
        assert [row[0] for row in query(warehouse, f"describe raw.{name}")] == schema.names
    assert sorted(path.name for path in warehouse.parent.iterdir() if path.suffix != ".lock") == ["prism.duckdb"]


def test_the_same_content_is_stored_once_and_still_reported(tmp_path, warehouse):
    path = write_jsonl(tmp_path / "a.jsonl", [record(), {}])
    copy = shutil.copy(path, tmp_path / "b.jsonl")
    assert [file.already_loaded for file in load([path, copy, path], warehouse).files] == [False, True]
    again = load([copy], warehouse)
    assert (again.files[0].already_loaded, again.runs, again.records, again.rejected) == (True, [("m", "r1")], 1, 1)
    assert again.first_rejections[0].line == 2
    assert query(warehouse, STORED) == [(1, 1, 1)]


def test_the_same_content_with_another_meaning_is_stored_again(tmp_path, warehouse):
    for model in "ab":
        (tmp_path / model).mkdir()
        archive = {"results": [{"id": "MED_1-3_1_Power-Hedonism", "parsed_result": None}]}
        (tmp_path / model / "responses.json").write_text(json.dumps(archive))
    load([tmp_path / "*" / "responses.json"], warehouse)
    load([tmp_path / "a"], warehouse, LoadOptions(run="later"))
    assert query(warehouse, "select model, run_id from raw.file_runs") == [
        ("a", "default"),
        ("b", "default"),
        ("a", "later"),
    ]


def test_after_a_drop_only_the_dropped_run_is_stored_again(tmp_path, warehouse):
    path = write_jsonl(tmp_path / "a.jsonl", [record(), {}, record(run_id="r2")])
    load([path], warehouse)
    drop(warehouse, "r2")
    report = load([path], warehouse)
    assert (report.files[0].already_loaded, report.records, report.rejected) == (False, 2, 1)
    assert load([path], warehouse).files[0].already_loaded
    assert query(warehouse, STORED) == [(1, 1, 1), (1, 3, 2), (2, 3, 2)]
    assert query(warehouse, UNACCOUNTED) == []


def test_one_unreadable_file_stores_nothing(tmp_path, warehouse):
    good, bad = write_jsonl(tmp_path / "a.jsonl", [record()]), tmp_path / "b.jsonl"
    bad.write_text("nonsense")
    with pytest.raises(InputError, match=r"b\.jsonl.*Nothing was stored"):
        load([good, bad], warehouse)
    assert not warehouse.exists()
    load([write_jsonl(tmp_path / "first.jsonl", [record(variant=2)])], warehouse)
    with pytest.raises(InputError):
        load([good, bad], warehouse)
    assert query(warehouse, STORED) == [(1, 1, 1)]


@pytest.mark.parametrize("name", ["marts.duckdb", "raw.duckdb", "it's a [1] */file_id=9/a.b.duckdb", "100%/w.duckdb"])
def test_a_warehouse_can_have_any_name(tmp_path, name):
    load([write_jsonl(tmp_path / "a.jsonl", [record()])], tmp_path / name)
    assert query(tmp_path / name, STORED) == [(1, 1, 1)]


def test_a_large_file_keeps_its_order(tmp_path, warehouse):
    lines = [jsonl(record(run_id=f"r{run}")) * 50_000 for run in range(3)]
    path = tmp_path / "a.jsonl"
    path.write_text("oops\n".join(lines))
    assert load([path], warehouse).rejected == 2
    assert query(warehouse, "select source_line from raw.rejections") == [(50_001,), (100_002,)]
    assert query(warehouse, "select count(*) from raw.records where source_line = rowid + run_key") == [(150_000,)]
