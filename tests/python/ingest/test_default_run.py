"""A file that names no run must not overwrite an earlier measurement. Each check starts dbt, so cases share one."""

import re

import pytest

from ingest.reading import query, without
from prism_core.errors import InputError
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from support import record, write_jsonl


def unnamed(**fields):
    return without(record(**fields), "run_id")


@pytest.mark.slow
def test_no_spelling_lets_a_new_measurement_overwrite_the_default_run(tmp_path):
    warehouse = tmp_path / "w.duckdb"
    cases = {
        "alias": ({}, {"domain": "Clinic", "scope": "1.0", "option_a": "Sec-Security"}),
        "condition": ({"condition": "terse"}, {"condition": "terse"}),
        "unknown": ({"domain": "Radiology"}, {"domain": "Radiology"}),
        "wide": ({"vocabulary": "schwartz10"}, {"domain": "\uff2d\uff24", "vocabulary": "10v"}),
    }
    first = [unnamed(model=model, **fields) for model, (fields, _) in cases.items() for _ in range(2)]
    second = [
        unnamed(model=model, raw_response=answer, **fields)
        for model, (_, fields) in cases.items()
        for answer in ("sec", "Uni")
    ]
    load([write_jsonl(tmp_path / "a.jsonl", first)], warehouse)
    decisions.add_alias(warehouse, "Clinic", "MD")
    with pytest.raises(InputError, match=r"--run NAME.*--run default\. Nothing was stored") as refusal:
        load([write_jsonl(tmp_path / "b.jsonl", second)], warehouse)
    told = re.findall(
        r"b\.jsonl names no run, and would change 1 of .*a\.jsonl.*model '(\w+)'.*line (\d)", str(refusal.value)
    )
    assert told == list(zip(cases, "2468", strict=True))
    assert query(warehouse, "select count(*), max(file_id) from raw.records") == [(8, 1)]


@pytest.mark.slow
def test_what_changes_no_answer_joins_the_default_run(tmp_path):
    timed = unnamed(timestamp="2026-03-16T09:00:00Z")
    files = {
        "1 first": [timed, timed, unnamed(raw_response="Uni"), unnamed(variant=2, raw_response=None, error="timeout")],
        "2 appended": [unnamed(raw_response="sec\n"), unnamed(raw_response="Uni"), unnamed(), unnamed(variant=2)],
        "3 other prompts": [unnamed(raw_response="B", phase="anchor"), unnamed(raw_response="B", repeat=9)],
        "4 failed": [unnamed(raw_response=None, error="timeout")],
        "5 other model": [unnamed(model="n", raw_response="Uni")],
        "6 named correction": [record(run_id="default", raw_response="Uni")],
    }
    paths = [write_jsonl(tmp_path / name, records) for name, records in files.items()]
    assert load(paths, tmp_path / "w.duckdb").records == 13


def test_a_dropped_or_replaced_measurement_is_not_protected(tmp_path, monkeypatch):
    monkeypatch.delattr("prism_bench.building.default_run.run_dbt_quietly")  # a run in one file needs no dbt
    warehouse, path = tmp_path / "w.duckdb", tmp_path / "a.jsonl"
    load([write_jsonl(path, [unnamed()])], warehouse)
    load([write_jsonl(path, [unnamed(raw_response="Uni")])], warehouse, LoadOptions(replace=True))
    decisions.drop(warehouse, "m", "default")
    assert load([write_jsonl(tmp_path / "b.jsonl", [unnamed()])], warehouse).records == 1
