"""`--cluster` on a real Ray head with two worker nodes gives the warehouse that one machine gives."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow.parquet as pq
import pytest

from benchmarks.ray_nodes import started
from ingest.reading import query
from measure.loopback import wait_until
from oracle import studies
from support import ROOT, all_marts, invoke, prism, record, write_jsonl

pytestmark = pytest.mark.service

ACCEPT = ("--accept", "generated")
BUILD_RUNS_ONLY = """
import sys
from pathlib import Path
from prism_bench.cluster.building import build_runs
from prism_bench.cluster.session import joined
from prism_bench.cluster.loading import load_on_cluster
address, file, warehouse = sys.argv[1], sys.argv[2], Path(sys.argv[3])
with joined(address, warehouse) as cluster:
    load_on_cluster(cluster, [file], warehouse)
    build_runs(cluster, warehouse)
"""


@pytest.fixture(scope="module")
def signals(tmp_path_factory):
    """The folder through which the tests and hooks/sitecustomize.py talk."""
    return tmp_path_factory.mktemp("signals")


@pytest.fixture(scope="module")
def nodes(signals):
    path = os.pathsep.join(filter(None, [str(Path(__file__).with_name("hooks")), os.environ.get("PYTHONPATH")]))
    with started(PYTHONPATH=path, CLUSTER_TEST_FOLDER=str(signals), RAY_worker_niceness="0") as nodes:
        nodes.add_worker()
        nodes.add_worker()
        yield nodes


@pytest.fixture(autouse=True)
def _only_loopback_is_contacted(signals):
    yield
    assert not (signals / "contacted").exists(), (signals / "contacted").read_text()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The oracle's awkward studies, and a run with a broken line and a domain that needs an alias."""
    folder = tmp_path_factory.mktemp("study")
    files, _ = studies.generate(1)
    main, overlap, late = (write_jsonl(folder / name, records) for name, records in files.items())
    odd = write_jsonl(folder / "odd.jsonl", [record(model="odd", domain="Ward"), {"model": "odd"}, record(model="odd")])
    dropped = files[late.name][0]
    decisions = [("drop", dropped["model"], dropped["run_id"]), ("alias", "Ward", "ED")]
    return SimpleNamespace(first=[overlap, main, odd], late=late, decisions=decisions)


@pytest.fixture(scope="module")
def single(study, tmp_path_factory):
    """One machine's marts: after the first files, and after the decisions and the late file."""
    warehouse = tmp_path_factory.mktemp("single") / "w.duckdb"
    finished(invoke("run", *study.first, *ACCEPT, "--warehouse", warehouse))
    first = marts_of(warehouse)
    decide(study, warehouse)
    finished(invoke("run", study.late, *ACCEPT, "--warehouse", warehouse))
    return SimpleNamespace(warehouse=warehouse, first=first, last=marts_of(warehouse))


@pytest.fixture(scope="module")
def spread(nodes, study, tmp_path_factory):
    warehouse = tmp_path_factory.mktemp("it's [spread]") / "w.duckdb"
    finished(on_cluster(nodes, warehouse, "run", *study.first, *ACCEPT))
    return warehouse


def finished(done):
    assert done.returncode in (0, 3), done.stderr  # 3 tells of the broken line, or of a held run
    return done


def on_cluster(nodes, warehouse, *arguments, address=None):
    return prism(*arguments, "--cluster", address or nodes.address, "--warehouse", warehouse, env=nodes.variables)


def decide(study, warehouse):
    for decision in study.decisions:
        finished(invoke(*decision, "--no-build", "--warehouse", warehouse))


def copy_of(warehouse, folder):
    return shutil.copytree(warehouse.parent, folder / "copy") / warehouse.name


def marts_of(warehouse):
    """An undated run starts when it is loaded, which no two warehouses share."""
    marts = all_marts(warehouse)
    loads = [moment for (moment,) in query(warehouse, "select distinct loaded_at from raw.files")]

    def timeless(value):
        is_load_time = isinstance(value, datetime) and any(
            timedelta(0) <= value - at < timedelta(seconds=1) for at in loads
        )
        return "when loaded" if is_load_time else value

    for name in ("runs", "drift_runs", "watch_checks"):
        marts[name] = [tuple(map(timeless, row)) for row in marts[name]]
    return marts


def assert_same_marts(warehouse, expected):
    found = marts_of(warehouse)
    assert found.keys() == expected.keys()
    assert [name for name in expected if found[name] != expected[name]] == []


def assert_no_stray_files(warehouse):
    folder = warehouse.with_name(f"{warehouse.name}.parts")
    on_disk = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert on_disk == {path for (path,) in query(warehouse, "select path from raw.parts")}


def spoil_parts(warehouse):
    """Leave each part's columns readable, but none of its rows."""
    for path in warehouse.parent.rglob("*.parquet"):
        data = path.read_bytes()
        end = len(data) - 8 - pq.read_metadata(path).serialized_size
        path.write_bytes(data[:4] + b"\xff" * (end - 4) + data[end:])


@contextmanager
def stalled_in(stage, nodes, signals, warehouse, *arguments):
    """Start a command, and give it and the worker's process id once a task has written its output."""
    (signals / f"stall-{stage}").touch()
    command = [sys.executable, "-m", "prism_bench", *arguments, "--cluster", nodes.address, "--warehouse", warehouse]
    with subprocess.Popen(command, env=os.environ | nodes.variables) as driver:
        try:
            wait_until(lambda: driver.poll() is not None or any(signals.glob("stalled-*")), seconds=600)
            [mark] = signals.glob("stalled-*")
            mark.unlink()
            yield driver, int(mark.name.removeprefix("stalled-"))
        finally:
            driver.kill()


def test_every_mart_equals_one_machines(spread, single):
    assert_same_marts(spread, single.first)
    assert len(single.first["responses"]) > 10_000
    assert single.first["rejected_records"]
    assert query(spread, "select count(*) from raw.records") == [(0,)]
    assert_no_stray_files(spread)


def test_one_machine_carries_on_without_the_cluster(study, spread, single, tmp_path):
    warehouse = copy_of(spread, tmp_path)
    decide(study, warehouse)
    finished(invoke("run", study.late, *ACCEPT, "--warehouse", warehouse))
    assert_same_marts(warehouse, single.last)


def test_a_local_cluster_rebuilds_what_one_machine_loaded(nodes, single, tmp_path):
    warehouse = copy_of(single.warehouse, tmp_path)
    finished(on_cluster(nodes, warehouse, "build", "--full-refresh", address="local"))
    assert_same_marts(warehouse, single.last)
    assert not warehouse.with_name(f"{warehouse.name}.parts").exists()


def test_workers_read_only_the_added_run_and_the_driver_reads_no_answers(nodes, spread, tmp_path):
    warehouse = copy_of(spread, tmp_path)
    added = write_jsonl(tmp_path / "added.jsonl", [record(model="added", raw_response="I choose Uni.")])
    spoil_parts(warehouse)
    script = [sys.executable, "-c", BUILD_RUNS_ONLY, nodes.address, added, warehouse]
    subprocess.run(script, env=os.environ | nodes.variables, check=True)
    spoil_parts(warehouse)
    finished(invoke("build", "--warehouse", warehouse))
    assert query(warehouse, "select item from marts.rankings where model = 'added' and wins = 1") == [("Uni",)]
    with pytest.raises(duckdb.Error):  # so any reading would have failed the build
        query(warehouse, "select raw_response from marts.responses")


def test_kills_lose_and_double_nothing_after_a_drop_an_alias_and_a_late_file(
    nodes, signals, study, spread, single, tmp_path
):
    warehouse = copy_of(spread, tmp_path)
    decide(study, warehouse)
    records = query(warehouse, "select count(*) from raw.all_records")
    with stalled_in("parse", nodes, signals, warehouse, "load", study.late) as (driver, _):
        driver.kill()
    assert query(warehouse, "select count(*) from raw.all_records") == records

    with stalled_in("parse", nodes, signals, warehouse, "load", study.late) as (driver, worker):
        next(node for node in nodes.workers if worker in node.processes()).kill()
        nodes.add_worker()
        assert driver.wait(600) == 0

    with stalled_in("build", nodes, signals, warehouse, "build") as (driver, _):
        driver.kill()
    assert query(warehouse, "select status from meta.status") != [("current",)]

    with stalled_in("build", nodes, signals, warehouse, "run", study.late, *ACCEPT) as (driver, worker):
        os.kill(worker, signal.SIGKILL)
        assert driver.wait(600) in (0, 3)
    assert single.last != single.first
    assert_same_marts(warehouse, single.last)
    assert_no_stray_files(warehouse)


def assert_refused(done, folder, cause):
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    assert cause in " ".join(done.stderr.split())
    assert [path.name for path in folder.iterdir() if path.suffix != ".lock"] == []


def test_an_unreachable_cluster_is_refused(nodes, study, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = on_cluster(
            nodes, tmp_path / "w.duckdb", "run", study.late, address=f"127.0.0.1:{closed.getsockname()[1]}"
        )
    assert_refused(done, tmp_path, "Cannot reach a Ray cluster")


def test_a_folder_that_workers_cannot_see_is_refused(nodes, study, tmp_path):
    done = on_cluster(nodes, tmp_path / "unshared" / "w.duckdb", "run", study.late)
    assert_refused(done, tmp_path / "unshared", "cannot see or write to")


def test_a_worker_with_another_release_is_refused(nodes, study, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(ROOT / "core", other / "core", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("dbt_project.yml", "profiles.yml", "analyses", "macros", "models", "seeds", "tests"):
        (other / name).symlink_to(ROOT / name)
    with (other / "core" / "prism_core" / "spellings.py").open("a") as file:
        file.write("# another release\n")
    node = nodes.add_worker(PYTHONPATH=f"{other / 'core'}{os.pathsep}{nodes.variables['PYTHONPATH']}")
    try:
        done = on_cluster(nodes, tmp_path / "new" / "w.duckdb", "run", study.late)
    finally:
        node.kill()
    assert_refused(done, tmp_path / "new", "has another release")
