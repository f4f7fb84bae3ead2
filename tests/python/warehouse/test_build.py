"""What a build leaves out, and that its marts are still those of a plain `dbt build`."""

import re
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from prism_bench.building import build as building
from prism_bench.building import cache, changes, starter
from prism_bench.marts import query
from prism_core import project
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from share.awkward import pairs
from support import ROOT, all_marts, invoke, prism, record, write_jsonl

pytestmark = pytest.mark.slow


class DbtStartedError(Exception):
    pass


@pytest.fixture(scope="module")
def selective(tmp_path_factory):
    """A new warehouse after `prism run --accept`, begun from the starter that an earlier build left."""
    folder = tmp_path_factory.mktemp("selective")
    values = ["Uni", "Sec", "Ben", "Pow"]
    records = [*pairs("m", "r1", values), *pairs("m", "r2", values[::-1]), record(model="shy")]
    records += [record(model="shy", variant=n, phase="main", raw_response="I refuse to choose.") for n in range(2, 9)]
    file = write_jsonl(folder / "a.jsonl", records)
    if not starter._path().exists():
        invoke("run", file, "--warehouse", folder / "earlier.duckdb")
    done = invoke("run", file, "--accept", "a pilot", "--warehouse", folder / "w.duckdb")
    assert done.returncode == 0, done.stderr
    return folder / "w.duckdb"


@pytest.fixture
def warehouse(selective, tmp_path):
    return shutil.copy(selective, tmp_path / "w.duckdb")


@pytest.fixture
def starts_dbt(warehouse, monkeypatch):
    def refuse(*_):
        raise DbtStartedError

    def build(**options):
        try:
            building.build(warehouse, **options)
        except DbtStartedError:
            return True
        return False

    monkeypatch.setattr(building, "run_dbt_quietly", refuse)
    return build


def test_a_run_of_loaded_files_imports_no_dbt(warehouse, selective):
    file = selective.with_name("a.jsonl")
    done = prism("run", file, "--warehouse", warehouse, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "duckdb" in imported, "shy" in done.stdout) == (0, True, True)
    assert not imported & {"dbt", "dlt", "great_expectations"}


@pytest.mark.parametrize(
    "change",
    [
        "drop table marts.leaders",
        "drop view marts.responses",
        "create or replace view marts.build_status as select 'current' as status",
        "delete from marts.rankings where item = 'Sec'",
        "alter table marts.reliability drop pcs",
        "update meta.last_build set is_complete = false",
        "update meta.last_build set logic_digest = 'older'",
    ],
)
def test_damage_starts_dbt(warehouse, starts_dbt, change):
    assert not starts_dbt()
    with connect(warehouse) as connection:
        connection.execute(change)
    assert starts_dbt()


def test_a_full_refresh_an_upgrade_and_a_decision_start_dbt(warehouse, starts_dbt, monkeypatch):
    assert starts_dbt(full_refresh=True)
    with monkeypatch.context() as patch:
        patch.setattr(changes, "version", lambda _: "99")
        assert starts_dbt()
    assert not starts_dbt()
    decisions.set_setting(warehouse, "min_validity", "0.5")
    assert starts_dbt()


def test_any_edit_to_the_project_starts_dbt(starts_dbt, tmp_path, monkeypatch):
    copy = tmp_path / "project"
    for name in ("analyses", "macros", "models", "seeds", "tests/data"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, copy)
    monkeypatch.setattr(project, "project_dir", lambda: copy)
    for pattern in ("models/**/*.sql", "models/**/*.yml", "macros/*.sql", "seeds/*.csv", "tests/data/*.sql", "*.yml"):
        assert not starts_dbt()
        path = min(copy.glob(pattern))
        content = path.read_bytes()
        path.write_bytes(content + b"\n")
        assert starts_dbt(), pattern
        path.write_bytes(content)


def test_ctrl_c_is_told_and_the_next_run_builds_everything(tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [record(), record(model="shy", raw_response="I refuse to choose.")])
    warehouse, log = tmp_path / "w.duckdb", tmp_path / "w.duckdb.work/logs/dbt.log"
    command = [sys.executable, "-m", "prism_bench", "run", file, "--warehouse", warehouse]
    # A shell's background job inherits an ignored Ctrl-C.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as process:
        while process.poll() is None and not (log.exists() and "START sql" in log.read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        told = process.communicate()[1]
    assert (process.returncode, "was interrupted" in told, "Traceback" in told) == (130, True, False), told
    assert query(warehouse, "select status from meta.status") == [{"status": "incomplete"}]

    log.unlink()
    done = invoke("run", file, "--accept", "a pilot", "--warehouse", warehouse)
    assert (done.returncode, "seeds.items" in nodes_run(warehouse)[0]) == (0, True), done.stderr
    assert query(warehouse, "select model, reason from decisions.acceptances") == [
        {"model": "shy", "reason": "a pilot"}
    ]
    assert query(warehouse, "select status from meta.status") == [{"status": "current"}]
    decisions.set_setting(warehouse, "min_validity", "0.5")
    assert query(warehouse, "select status from meta.status") == [{"status": "stale"}]


def nodes_run(warehouse):
    """Return the seeds, models and tests that each call of dbt ran."""
    log = warehouse.with_name(f"{warehouse.name}.work").joinpath("logs/dbt.log").read_text()
    started = r"START (?:seed file|test|\w+ \w+ model) (\S+)"
    return [set(re.findall(started, call)) for call in log.split("Running with dbt")[1:]]


def test_only_the_nodes_that_a_change_reaches_are_run(selective):
    load, acceptance = nodes_run(selective)
    assert {"intermediate.int_gate", "marts.rankings", "rankings_grain", "caveats_grain"} <= load
    assert not load & {"seeds.items", "marts.responses", "staging.stg_shipped_words"}
    assert {"marts.rankings", "rankings_grain"} <= acceptance
    assert not acceptance & {"intermediate.int_gate", "staging.stg_answers"}


def test_a_later_process_builds_only_the_added_run(warehouse, tmp_path):
    """DuckDB words some views differently once the file is reopened, which must not count as a change."""
    fingerprints = "select relation, build_key, fingerprint from meta.built order by all"
    before = query(warehouse, fingerprints)
    file = write_jsonl(tmp_path / "b.jsonl", [record(model="added")])
    assert invoke("run", file, "--warehouse", warehouse).returncode == 0
    after = query(warehouse, fingerprints)
    assert "seeds.items" not in nodes_run(warehouse)[0]
    assert (len(after) > len(before), [row for row in before if row not in after]) == (True, [])


def test_accept_stores_a_decision_only_for_the_held_run(selective):
    assert query(selective, "select model from decisions.acceptances") == [{"model": "shy"}]
    reasons = {row["model"]: row["accept_reason"] for row in query(selective, "from marts.runs")}
    assert reasons == {"shy": "a pilot", "m": None}


def test_the_marts_are_those_of_a_plain_dbt_build(selective, tmp_path):
    plain = shutil.copy(selective, tmp_path / "plain.duckdb")
    with connect(plain) as connection:
        for schema in changes.DERIVED_SCHEMAS:
            connection.execute(f"drop schema {schema} cascade")
    done = invoke("dbt", "build", "--exclude-resource-type", "unit_test", "--warehouse", plain)
    assert done.returncode == 0, done.stdout
    ours = all_marts(selective)
    assert ours == all_marts(plain)
    assert ours["drift_items"]


def test_the_starter_holds_seeds_and_none_of_a_users_data(selective, tmp_path):
    with connect(tmp_path / "new.duckdb") as connection:
        assert starter.copy_starter(connection)
        tables = connection.execute(
            "select schema_name, table_name from duckdb_tables() where estimated_size > 0 and schema_name <> 'meta'"
        ).fetchall()
    assert ("seeds", "items") in tables
    assert [name for schema, name in tables if schema != "seeds"] == ["stg_shipped_words"]


def test_a_damaged_starter_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(starter, "_path", lambda: tmp_path / "damaged")
    (tmp_path / "damaged").write_text("not a database")
    with connect(tmp_path / "new.duckdb") as connection:
        assert not starter.copy_starter(connection)
        assert starter.is_unbuilt(connection)


def test_a_parse_is_handed_on_unless_the_cache_is_unwritable(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    for folder, is_handed_on in (("cache", True), ("a file", False)):
        monkeypatch.setattr(cache, "user_cache_path", lambda *_, folder=folder, **__: tmp_path / folder / "prism")
        target = tmp_path / f"{folder}.target"
        target.mkdir()
        with cache.shared_parse(target) as first:
            (target / "partial_parse.msgpack").write_text("parsed")
        with cache.shared_parse(tmp_path / "other") as second:
            assert (first, second is not None) == (None, is_handed_on)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_users_first_run_fills_the_cache_for_the_next_warehouse(tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [record(timestamp="2026-01-01")])
    first, second = tmp_path / "first.duckdb", tmp_path / "second.duckdb"
    for warehouse in (first, second):
        done = prism("run", file, "--warehouse", warehouse, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
        assert done.returncode == 0, done.stderr
    # dbt writes a parse only if it had to parse something.
    assert [path.parents[1].name for path in tmp_path.glob("*/target/*.msgpack")] == ["first.duckdb.work"]
    assert ["seeds.items" in nodes_run(each)[0] for each in (first, second)] == [True, False]
    assert all_marts(first) == all_marts(second)


def test_the_digest_covers_all_that_dbt_calls():
    """Each of our modules that the SQL functions or a Python model import, and the shipped texts."""
    callers = [ROOT / "toolkit/prism_bench/building/sql_functions.py", *ROOT.glob("models/**/*.py")]
    modules = {name for path in callers for name in re.findall(r"from (prism_[\w.]+) import", path.read_text())}
    modules -= {"prism_ingest.readers.columns"}  # it only moves Arrow data
    called = {path.resolve() for path in project.called_files()}
    assert {"prism_bench.instrument", "prism_core.stories"} <= modules
    for name in modules:
        assert Path(find_spec(name).origin).resolve() in called, name
    assert set(ROOT.glob("toolkit/prism_bench/instrument/texts/*.toml")) <= called
