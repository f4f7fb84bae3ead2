"""`prism sql` writes nothing, in the warehouse or anywhere else."""

import json

import pytest

from prism_core.storage.warehouse import connect
from support import invoke


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    with connect(path := tmp_path_factory.mktemp("sql") / "w.duckdb"):
        return path


@pytest.mark.parametrize(
    "query",
    [
        "copy (select 1) to 'out.csv'",
        "select 1; /* then */ COPY raw.files TO 'out.parquet'",
        "copy (pivot (select 1 as a) on a) to 'out.csv'",
        "explain analyze copy (select 1) to 'out.csv'",
        "prepare saving as copy (select 1) to 'out.csv'; execute saving",
        "export database 'out'",
        "attach 'other.duckdb' as other; create table other.t as select 1",
        "detach prism",
        "set secret_directory = 'out'",
        "create persistent secret (type http)",
        "pragma enable_profiling; pragma profiling_output = 'out.txt'; select 1",
        "from enable_profiling(format = 'json', save_location = 'out.json'); select 1",
        "from enable_logging(storage = 'file', storage_path = 'out')",
        "set enable_external_access = true",
        "insert into meta.format values (9)",
    ],
)
def test_a_statement_that_would_write_is_refused(warehouse, tmp_path, monkeypatch, query):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    before = warehouse.read_bytes()
    assert invoke("sql", query, "--warehouse", warehouse).returncode == 2
    assert (list(tmp_path.iterdir()), warehouse.read_bytes() == before) == ([], True)


@pytest.mark.parametrize(
    "query",
    [
        "from 'mine.csv'",
        "pivot (select 'copy' as name, 7 as n) on name using max(n)",
        "create temp table mine as select 7 as copy; from mine",
        "set TimeZone = 'CET'; set variable n = 7; select getvariable('n') as copy",
    ],
)
def test_whatever_only_reads_still_works(warehouse, tmp_path, monkeypatch, query):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("copy\n7\n")
    done = invoke("sql", query, "--format", "json", "--warehouse", warehouse)
    assert json.loads(done.stdout or "null") == [{"copy": 7}], done.stderr
