"""Records of a user's own study: conditions, unstated context and declared names."""

import json

import pytest

from ingest.reading import jsonl, query, read, table, without
from prism_ingest.fields import CONTEXT_FIELDS
from prism_ingest.load import LoadOptions, load
from support import record, write_jsonl


def hospital(layer="V", *items):
    return {"vocabularies": {"hospital": {"layer": layer, "items": list(items or ["Cost", "Speed"])}}}


def test_a_run_has_one_condition():
    unnamed = without(record(), "run_id")
    records = [
        record(),
        record(condition=" terse "),
        record(condition="Default"),
        unnamed | {"condition": "fr"},
        unnamed,
    ]
    result = read(jsonl(*records))
    assert result.column("run_id") == ["r1", "r1+terse", "r1", "fr", "default"]
    assert ["'r1+terse'" in note for note in result.report.notes] == [True]


def test_the_flag_only_fills_gaps_and_a_renamed_run_stays_renamed(tmp_path):
    warehouse, plain = tmp_path / "w.duckdb", write_jsonl(tmp_path / "a", [record()])
    load([plain], warehouse)
    assert load([plain], warehouse, LoadOptions(condition="terse")).runs == [("m", "r1+terse")]
    more = write_jsonl(tmp_path / "b", [record(variant=2), record(condition="fr", run_id="r2")])
    load([more], warehouse, LoadOptions(condition="terse"))
    assert query(warehouse, "select file_id, run_id, condition from raw.file_runs") == [
        (1, "r1", "default"),
        (2, "r1+terse", "terse"),
        (3, "r1+terse", "terse"),
        (3, "r2", "fr"),
    ]


def test_only_a_named_scenario_may_leave_its_context_unstated():
    bare = without(record(), *CONTEXT_FIELDS)
    lookalike = {"scenario_id": "case_1-2_3_Power-Security_v2", "situation": "ward"}
    result = read(jsonl(bare | {"scenario_id": "R01"}, bare | lookalike, bare, without(bare | lookalike, "model")))
    assert {each[field] for each in result.records for field in CONTEXT_FIELDS} == {None}
    assert (result.column("situation"), result.column("variant")) == ([None, "ward"], [1, 1])
    assert result.rejected_lines == [3, 4]
    assert "scenario_id may leave" in result.rejections[0]["reason"]


@pytest.mark.parametrize(
    ("column", "value", "horizon"),
    [("Horizon", "Long-term", "Long-term"), ("timeframe", 2, "2"), ("time", "s", "s"), ("time", 2, None)],
)
@pytest.mark.parametrize("form", [jsonl, table])
def test_a_plain_time_horizon_is_found_under_its_usual_other_names(form, column, value, horizon):
    other = {"scenario_id": "R01", column: value}
    result = read(form(without(record(), "time_horizon") | other, record() | other))
    assert result.column("time_horizon") == [horizon, "i"]
    assert [list(extra) for extra in result.column("extra")] == [[column], [column]]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-03-16_09:30:05", "09:30:05"),
        ("2026-03-16_09-30-05", "09:30:05"),
        ("2026-03-16T09-30-05.250000", "09:30:05.250000"),
        ("2026-03-16T09-30-05+02:00", "07:30:05"),
        ("2026-03-16 09.30.05", "09:30:05"),
        ("2026-03-16-09-30-05", "09:30:05"),
        ("2026_03_16_09_30_05", "09:30:05"),
        ("20260316_093005", "09:30:05"),
        ("20260316-093005", "09:30:05"),
        ("2026-03-16_09:30", "09:30:00"),
        ("2026-03-16_09:30:05Z", "09:30:05"),
        ("2026-03-16_09:30-05:00", "14:30:00"),
        ("2026-03-16T09:30-05", "14:30:00"),
    ],
)
def test_times_as_the_names_of_logs_write_them(text, moment):
    [stored] = read(jsonl(record(timestamp=text), record(timestamp="never"))).records
    assert (str(stored["timestamp"]), stored["has_time_of_day"]) == (f"2026-03-16 {moment}", True)


def test_declarations_are_stored_once_and_bind_later_files(tmp_path):
    warehouse = tmp_path / "w.duckdb"
    records = [
        record(declares={"domains": ["Radiology"]} | hospital()),
        record(declares=hospital("Value", "cost", {"name": "SPEED", "definition": "A shorter wait"})),
        record(declares={"domains": ["Never used"]}, variant="x"),
    ]
    load([write_jsonl(tmp_path / "a", records)], warehouse)
    assert query(warehouse, "select * exclude (file_id) from raw.declarations") == [
        ("domain", None, None, "Radiology", None, 1),
        ("item", "hospital", "V", "Cost", None, 2),
        ("item", "hospital", "V", "Speed", "A shorter wait", 3),
    ]
    other_layer = [record(declares=hospital("E")), record()]
    [rejection] = load([write_jsonl(tmp_path / "b", other_layer)], warehouse).first_rejections
    assert "'hospital' is in layer V" in rejection.reason
    assert load([write_jsonl(tmp_path / "a", other_layer[:1])], warehouse, LoadOptions(replace=True)).rejected == 0


@pytest.mark.parametrize("bad", ["{oops", "[1]", "7", '{"domains": ["ALL"]}', json.dumps(hospital("S"))])
def test_a_bad_declaration_rejects_its_record_alone(bad):
    result = read(table(record(declares=json.dumps(hospital())), record(declares=bad), record(declares="NA")))
    assert (result.rejected_lines, len(result.records)) == ([3], 2)
    assert result.rejections[0]["reason"].startswith("declares cannot be used")
