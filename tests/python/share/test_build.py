"""What a build spares itself: dbt when nothing changed, the parse, and a second round for --accept."""

import pkgutil
import shutil
import signal
import subprocess
import sys
import time

import pytest

from prism_bench.building import build as building
from prism_bench.building import cache, seal
from prism_bench.building.shortcuts import replacements
from prism_bench.marts import query
from prism_core import project
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from support import ROOT, invoke, prism, record, write_jsonl


class DbtStartedError(Exception):
    pass


@pytest.fixture
def warehouse(awkward_warehouse, tmp_path):
    return shutil.copy(awkward_warehouse, tmp_path / "w.duckdb")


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


def test_a_run_of_loaded_files_imports_no_dbt(warehouse, awkward_warehouse):
    file = awkward_warehouse.parent / "private-folder/a.jsonl"
    done = prism("run", file, "--warehouse", warehouse, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "duckdb" in imported, "corrected" in done.stdout) == (0, True, True)
    assert not imported & {"dbt", "dlt", "great_expectations"}


@pytest.mark.parametrize(
    "change",
    [
        "drop table marts.leaders",
        "drop view marts.responses",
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
        patch.setattr(seal, "version", lambda _: "99")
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


def test_ctrl_c_is_told_and_the_next_run_builds_once_and_accepts_only_what_is_held(tmp_path):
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
    assert (done.returncode, log.read_text().count("Running with dbt")) == (0, 1), done.stderr
    assert query(warehouse, "select model, reason from decisions.acceptances") == [
        {"model": "shy", "reason": "a pilot"}
    ]
    assert query(warehouse, "select status from meta.status") == [{"status": "current"}]
    decisions.set_setting(warehouse, "min_validity", "0.5")
    assert query(warehouse, "select status from meta.status") == [{"status": "stale"}]


def test_a_parse_that_one_warehouse_made_is_given_to_the_next(tmp_path, monkeypatch):
    monkeypatch.delenv("PRISM_PARSE_CACHE")
    with cache.shared_parse(tmp_path / "cache/key", tmp_path) as arguments:
        assert arguments == ["--no-partial-parse"]
        (tmp_path / "partial_parse.msgpack").write_text("parsed")
    with cache.shared_parse(tmp_path / "cache/key", tmp_path / "other") as arguments:
        assert arguments == ["--partial-parse-file-path", str(tmp_path / "cache/key.parse")]
    assert (tmp_path / "cache/key.parse").read_text() == "parsed"


def test_a_damaged_or_unwritable_cache_is_passed_over(tmp_path):
    stored = tmp_path / "key.templates"
    for stem in (tmp_path / "key", stored / "under a file"):
        with cache.shared_templates(stem) as templates:
            templates[("text",)] = "code"
    with cache.shared_templates(tmp_path / "key") as templates:
        assert templates == {("text",): "code"}
    stored.write_bytes(stored.read_bytes().replace(b"code", b"mode"))
    with cache.shared_templates(tmp_path / "key") as templates:
        assert templates == {}


@pytest.mark.parametrize("name", replacements({}))
def test_each_shortcut_still_finds_its_function(name):
    assert callable(pkgutil.resolve_name(name))
