"""Files that earlier releases wrote, opened by this one. See make.py in format_1 and format_2."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
import pytest

from prism_bench.api.warehouse import Warehouse
from prism_bench.building import upgrade
from prism_core.storage.migration import schema_sql
from prism_core.storage.warehouse import FORMAT_VERSION, connect
from prism_ingest.load import LoadOptions, load
from support import invoke, record, write_jsonl

pytestmark = pytest.mark.slow

STORED = "(table_schema in ('raw', 'decisions', 'meta') and not starts_with(table_name, '_dlt'))"
LAYOUT = f"select * exclude (table_catalog) from information_schema.columns where {STORED} order by all"
USERS_DATA = "table_schema in ('raw', 'decisions') or table_name = 'my_notes'"

# Dies at the nth call on the connection, which is before the commit or between the commit and the checkpoint.
KILLED_UPGRADE = """
import os, sys, duckdb
from pathlib import Path
from prism_core.storage.migration import migrate

class Doomed:
    def __init__(self):
        self.connection = duckdb.connect(sys.argv[1])
    def __getattr__(self, name):
        def call(*arguments):
            if sys.argv[2] in (name, *arguments):
                os._exit(9)
            return getattr(self.connection, name)(*arguments)
        return call

migrate(Doomed(), Path(sys.argv[1]))
"""


def unpack(folder, version=1):
    with tarfile.open(Path(__file__).with_name(f"format_{version}") / "written.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "prism.duckdb"


def contents(path, where):
    """Read tables as any DuckDB client does, so that nothing is upgraded."""
    with duckdb.connect(path, read_only=True) as connection:
        connection.execute("set variable parts_folder = ?", [f"{path}.parts"])  # the archive has moved them
        names = connection.execute(
            f"select table_schema || '.' || table_name from information_schema.tables where {where}"
        )
        return {name: connection.execute(f"from {name}").df() for (name,) in names.fetchall()}


def assert_kept(before, after):
    for name, frame in before.items():
        assert frame.equals(after[name][frame.columns]), name


@pytest.fixture
def released(tmp_path):
    return unpack(tmp_path)


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The release's marts, and its warehouse after a command that only reads."""
    path = unpack(tmp_path_factory.mktemp("upgraded"))
    marts = contents(path, "table_schema = 'marts'")
    return marts, path, invoke("show", "runs", "--format", "json", "--warehouse", path)


def test_a_reader_brings_the_file_up_to_date_and_every_decision_holds(upgraded):
    _, path, shown = upgraded
    assert shown.stderr.splitlines() == [f"Upgraded {path} from format 1 to 3. Its marts will be built afresh, once."]
    assert len(json.loads(shown.stdout)) == 10
    warehouse = Warehouse(path)
    runs = warehouse.runs.drop_duplicates("model").set_index("model")
    assert runs.index[runs.status == "held"].tolist() == ["held"]
    assert ("mistake" in runs.index, runs.accept_reason["refuses"]) == (False, "refusals are expected")
    assert warehouse.sql("select min_validity from staging.stg_settings").min_validity.tolist() == [0.9]
    baselines = warehouse.sql("select distinct baseline_run_id from drift_runs where model = 'sim-a' and is_baseline")
    assert baselines.baseline_run_id.max() == "2026-03-23"
    assert warehouse.sql("from my_notes").note.tolist() == ["kept"]


def assert_same_measures(before, after):
    for name, frame in before.items():
        assert set(frame) <= set(after[name]), name
    for name in ("responses", "validity", "rankings", "pair_win_rates", "reliability", "model_differences"):
        columns = list(before[f"marts.{name}"])
        old, new = (
            marts[f"marts.{name}"][columns].to_csv(index=False, float_format="%.9f") for marts in (before, after)
        )
        old, new = (text.replace("-0.000000000", "0.000000000") for text in (old, new))
        assert sorted(old.splitlines()) == sorted(new.splitlines()), name


def test_the_releases_marts_keep_their_columns_and_its_measures_their_values(upgraded):
    before, path, _ = upgraded
    assert_same_measures(before, contents(path, "table_schema = 'marts'"))


def test_format_2_gives_the_same_measures_also_from_a_clusters_parts(tmp_path):
    path = unpack(tmp_path, 2)
    before = contents(path, "table_schema = 'marts'")
    assert "from format 2 to 3" in invoke("show", "runs", "--warehouse", path).stderr
    assert "spread" in set(before["marts.responses"].model)
    after = contents(path, "table_schema = 'marts'")
    assert_same_measures(before, after)
    kept = {
        "runs": ["model", "run_id", "condition", "instrument", "status", "is_latest"],
        "run_pairs": ["model_a", "run_id_a", "model_b", "run_id_b", "is_comparable", "not_comparable_reason"],
        "drift_runs": ["model", "run_id", "baseline_run_id", "verdict"],
    }
    for name, columns in kept.items():
        old, new = (
            sorted(marts[f"marts.{name}"][columns].to_csv(index=False).splitlines()) for marts in (before, after)
        )
        assert (len(old) > 1, old) == (True, new), name


def test_format_2_keeps_all_data_and_its_parts_beside_new_records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = unpack(tmp_path, 2)
    before = contents(path, USERS_DATA)
    with connect(path) as connection, duckdb.connect() as new:
        assert connection.execute(LAYOUT).fetchall() == new.execute(schema_sql()).execute(LAYOUT).fetchall()
        derived = "select table_name from information_schema.tables where not starts_with(table_name, '_dlt')"
        assert connection.execute(f"{derived} and not {STORED}").fetchall() == [("my_notes",)]
    assert len(before["raw.all_records"]) == len(before["raw.records"]) + 12
    assert_kept(before, contents(path, USERS_DATA))

    write_jsonl(Path("new.jsonl"), [record(mode="open")])
    report = load(["chat.jsonl", "new.jsonl", "promptfoo.json", "spread.jsonl"], path)
    assert [file.already_loaded for file in report.files] == [True, False, True, True]
    load(["chat.jsonl"], path, LoadOptions(replace=True))  # which reads it again, by today's rules
    with connect(path) as connection:
        found = connection.execute("""
            select distinct model, condition, language, mode, extra from raw.all_records
            inner join raw.live_file_runs using (file_id, run_key) where model in ('chat', 'm', 'spread') order by model
        """).fetchall()
    assert found == [
        ("chat", "de", "de", None, '{"mode":"chat"}'),
        ("m", "open", None, "open", None),
        ("spread", "cautious", None, None, None),
    ]


def test_the_upgrade_keeps_all_data_and_gives_the_layout_of_a_new_file(released):
    before = contents(released, USERS_DATA)
    with connect(released) as connection, duckdb.connect() as new:
        assert connection.execute(LAYOUT).fetchall() == new.execute(schema_sql()).execute(LAYOUT).fetchall()
        derived = "select table_name from information_schema.tables where not starts_with(table_name, '_dlt')"
        assert connection.execute(f"{derived} and not {STORED}").fetchall() == [("my_notes",)]
        [(tags,)] = connection.execute("select tags from duckdb_databases() where database_name = 'prism'").fetchall()
    assert tags["storage_version"] == "v1.5.0+"
    assert all(len(frame) for name, frame in before.items() if "_dlt" not in name)
    assert_kept(before, contents(released, USERS_DATA))


@pytest.mark.parametrize(("point", "version"), [("commit", 1), ("checkpoint", 3)])
def test_a_killed_upgrade_leaves_one_format_or_the_other(released, point, version):
    before = contents(released, USERS_DATA)
    assert subprocess.run([sys.executable, "-c", KILLED_UPGRADE, released, point], check=False).returncode == 9
    left = contents(released, "table_name in ('format', 'rankings')")
    assert (left["meta.format"].version.tolist(), "marts.rankings" in left) == ([version], version == 1)
    with connect(released) as connection:
        assert connection.execute("from meta.format").fetchall() == [(FORMAT_VERSION,)]
    assert_kept(before, contents(released, USERS_DATA))


def test_the_releases_files_are_still_known_and_can_be_replaced(released, monkeypatch):
    monkeypatch.chdir(released.parent)
    report = load(["study.jsonl", "refuses.jsonl", "mistake.jsonl"], released)
    assert [file.already_loaded for file in report.files] == [False, True, True]  # the first had been dropped
    flags = LoadOptions(model="flagged", mapping={"response_code": "raw_response"})
    assert load(["unnamed.jsonl"], released, flags).files[0].already_loaded
    Path("held.jsonl").write_text(Path("held.jsonl").read_text().replace("Radiology", "MD"))
    assert (
        "replaces the 2 records" in load([released.parent / "held.jsonl"], released, LoadOptions(replace=True)).notes[0]
    )


def test_an_upgrade_asks_for_missing_parts_and_changes_nothing(tmp_path):
    path = unpack(tmp_path, 2)
    (tmp_path / "prism.duckdb.parts").rename(tmp_path / "elsewhere")
    done = invoke("build", "--warehouse", path)
    assert (done.returncode, "Copy or link that folder" in done.stderr) == (2, True), done.stderr
    assert contents(path, "table_name = 'format'")["meta.format"].version.tolist() == [2]


@pytest.mark.parametrize(("obstacle", "version"), [("read-only", 1), ("in use", 2)])
def test_a_file_that_cannot_be_written_is_read_from_a_copy(tmp_path, obstacle, version, monkeypatch, capsys):
    released = unpack(tmp_path, version)
    before, built = released.read_bytes(), []

    def build(path):
        built.append(path)
        with connect(path) as connection:
            connection.execute("delete from meta.last_build")

    monkeypatch.setattr(upgrade, "build", build)
    if obstacle == "read-only":  # a permission would not stop root
        monkeypatch.setattr(os, "access", lambda *_: False)
    holding = f"held = duckdb.connect({str(released)!r}, read_only=True)" if obstacle == "in use" else "pass"
    command = [sys.executable, "-c", f"import duckdb; {holding}; print(flush=True); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for _ in range(2):
            with upgrade.connect_to_marts(released) as connection:
                found = "select distinct condition from raw.all_records join raw.file_runs using (file_id, run_key)"
                assert set(connection.execute(found).fetchall()) == {("default",), *[("cautious",)] * (version - 1)}
        other.communicate(b"\n")
    assert (len(built), released in built, released.read_bytes() == before) == (1, False, True)
    assert ["temporary copy" in line for line in capsys.readouterr().err.splitlines()] == [True]
