"""Locks, format versions and files that are not ours."""

import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from prism_bench.marts import query
from prism_core.errors import PrismError
from prism_core.storage import warehouse as storage
from prism_core.storage.warehouse import FORMAT_VERSION, connect
from support import invoke, record, write_jsonl

HOLDERS = {
    "notebook": "import duckdb; held = duckdb.connect(path)",
    "read-only notebook": "import duckdb; held = duckdb.connect(path, read_only=True)",
    "writer": "from prism_core.storage.locks import *; held = writer_lock(Path(path)); held.__enter__()",
}


@contextmanager
def held(warehouse, holder, then="sys.stdin.read()"):
    script = f"import sys, time; path = sys.argv[1]; {HOLDERS[holder]}; print(flush=True); {then}"
    command = [sys.executable, "-c", script, warehouse]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


@pytest.fixture
def warehouse(tmp_path):
    with connect(tmp_path / "w.duckdb"):
        return tmp_path / "w.duckdb"


@pytest.fixture
def file(tmp_path):
    return write_jsonl(tmp_path / "a.jsonl", [record()])


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_command_waits_then_names_the_holder_and_loses_nothing(warehouse, file, holder, monkeypatch):
    monkeypatch.setenv("PRISM_LOCK_WAIT", "0.5")
    with held(warehouse, holder) as process:
        for command in (["load", file], ["build"], ["set", "min_validity", "0.5"]):
            done = invoke(*command, "--warehouse", warehouse)
            assert done.returncode == 1
            assert "Waiting up to 0.5 s" in done.stderr
            assert f"(PID {process.pid}) still holds it" in done.stderr
    assert invoke("load", file, "--warehouse", warehouse).returncode == 0
    assert len(query(warehouse, "from raw.records")) == 1


@pytest.mark.parametrize("holder", ["notebook", "writer"])
def test_a_command_goes_on_once_the_holder_lets_go(warehouse, file, holder):
    with held(warehouse, holder, then="time.sleep(1)"):
        assert invoke("load", file, "--warehouse", warehouse).returncode == 0


def test_waiting_does_not_depend_on_the_words_of_duckdbs_error(warehouse):
    reworded = duckdb.IOException("Something new.")
    assert storage._holder(warehouse, reworded) is None
    for holder in ("notebook", "read-only notebook"):
        with held(warehouse, holder):
            assert storage._holder(warehouse, reworded) == "another program"


def test_a_connection_in_this_program_is_waited_for(warehouse, file, monkeypatch):
    monkeypatch.setenv("PRISM_LOCK_WAIT", "0.1")
    with duckdb.connect(warehouse):
        assert "another connection in this program" in invoke("load", file, "--warehouse", warehouse).stderr


def test_a_newer_format_is_refused_untouched(warehouse, file):
    with connect(warehouse) as connection:
        connection.execute("update meta.format set version = ?", [FORMAT_VERSION + 1])
    before = warehouse.read_bytes()
    for command in (["run", file], ["build"], ["show", "runs"], ["drop", "m", "r1"], ["dbt", "build"]):
        done = invoke(*command, "--warehouse", warehouse)
        assert done.returncode in (1, 2)
        assert f"format version {FORMAT_VERSION + 1}" in done.stderr
    assert warehouse.read_bytes() == before


@pytest.mark.parametrize("kind", ["duckdb", "text"])
def test_someone_elses_file_is_refused_untouched(tmp_path, file, kind):
    path = tmp_path / "theirs.duckdb"
    if kind == "duckdb":
        duckdb.connect(path).execute("create table theirs as select 1 as one").close()
    else:
        path.write_text("notes\n" * 1000)
    before = path.read_bytes()
    done = invoke("load", file, "--warehouse", path)
    assert (done.returncode, "--warehouse" in done.stderr, path.read_bytes()) == (2, True, before)


def test_the_file_stays_in_the_storage_format_of_duckdb_1_5(warehouse):
    [row] = query(warehouse, "select tags from duckdb_databases() where database_name = 'prism'")
    assert row["tags"]["storage_version"] == "v1.5.0+"


@pytest.mark.parametrize("target", ["w.duckdb", "not/yet/there.duckdb"])
def test_a_link_stays_a_link(warehouse, file, target):
    link, bad = warehouse.with_name("link.duckdb"), warehouse.with_name("bad.jsonl")
    link.symlink_to(target)
    bad.write_text("nonsense")
    assert invoke("run", bad, "--warehouse", link).returncode == 2
    assert link.exists() == (target == "w.duckdb")
    assert invoke("load", file, "--warehouse", link).returncode == 0
    assert (link.is_symlink(), len(query(warehouse.parent / target, "from raw.records"))) == (True, 1)


def test_a_link_to_itself_is_explained(tmp_path, file):
    (tmp_path / "link").symlink_to("link")
    assert "leads back to itself" in invoke("load", file, "--warehouse", tmp_path / "link").stderr


def test_no_reader_gets_in_between_the_load_and_the_build(tmp_path, file, monkeypatch):
    warehouse = tmp_path / "new.duckdb"

    def read_elsewhere():
        script = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True)"
        return subprocess.run([sys.executable, "-c", script, warehouse], capture_output=True, text=True, check=False)

    def in_place_of_dbt(*_):
        raise PrismError(read_elsewhere().stderr)

    monkeypatch.setattr("prism_bench.building.build.run_dbt_quietly", in_place_of_dbt)
    assert "Could not set lock" in invoke("run", file, "--warehouse", warehouse).stderr
    assert read_elsewhere().returncode == 0
