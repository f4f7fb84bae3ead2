"""Kills and full disks: the same command again gives the marts of an undisturbed run."""

import multiprocessing
import os
import random
import shutil
import signal
import time
from pathlib import Path

import pytest

from faults.victim import run_prism
from prism_bench.marts import query
from prism_bench.simulator import Study, paper_models, write_study
from support import all_marts, invoke

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and resource limits")]

STATEMENT = "dbt.adapters.duckdb.environments.local:DuckDBCursorWrapper.execute"

# A process kills itself once the nth call of a function has returned. Each series kills the same command again and
# again, so every attempt starts from the last one's remains.
KILL_SERIES = {
    "load": [
        ("dlt.pipeline.pipeline:Pipeline.extract", 1),
        ("dlt.destinations.impl.duckdb.duck:DuckDbCopyJob.run", 1),
        ("dlt.destinations.impl.duckdb.duck:DuckDbCopyJob.run", 2),
    ],
    "build": [("prism_ingest.loading.ledger:Ledger.commit", 1), *((STATEMENT, nth) for nth in (40, 130, 210, 290))],
}


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("soak")))


@pytest.fixture(scope="module")
def spawn():
    """Starts `prism` by forking a process that has already done the slow imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["dbt.cli.main", "dbt.adapters.duckdb", "dlt", "prism_bench.building.quality.gate"])

    def start(*arguments, **faults):
        process = context.Process(target=run_prism, args=(list(map(str, arguments)), dict(os.environ)), kwargs=faults)
        process.start()
        return process

    return start


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three runs of two models, a warehouse that has the first, and its marts once it has all three."""
    folder = tmp_path_factory.mktemp("study")
    files = [folder / f"{number}.jsonl" for number in (1, 2, 3)]
    for number, file in enumerate(files, 1):
        write_study(Study(paper_models(2), first_run=number, sample=0.05), file)
    files[1].write_text(files[1].read_text() + "a broken line\n")
    assert invoke("run", files[0], "--warehouse", folder / "first.duckdb").returncode == 0
    whole = Path(shutil.copy(folder / "first.duckdb", folder / "whole.duckdb"))
    assert invoke("run", *files[1:], "--warehouse", whole).returncode == 3
    return files, folder / "first.duckdb", all_marts(folder / "first.duckdb"), all_marts(whole)


@pytest.fixture
def warehouse(study, tmp_path):
    return Path(shutil.copy(study[1], tmp_path / "w.duckdb"))


def assert_readers_are_not_misled(study, warehouse):
    if query(warehouse, "select status from meta.status") != [{"status": "current"}]:
        assert "Run `prism build`" in invoke("sql", "select 1", "--warehouse", warehouse).stderr
    elif len(query(warehouse, "from raw.files")) == 1:
        assert all_marts(warehouse) == study[2]


def assert_recovers(study, warehouse):
    """Give the same file again, and one that the interrupted command never saw."""
    files, _, _, whole_marts = study
    done = invoke("run", *files[1:], "--warehouse", warehouse)
    assert done.returncode == 3, done.stderr
    assert all_marts(warehouse) == whole_marts


def test_kills_at_chosen_points(study, warehouse, spawn):
    for stage, points in KILL_SERIES.items():
        for point in points:
            process = spawn("run", study[0][1], "--warehouse", warehouse, kill_at=point)
            process.join()
            assert process.exitcode == -signal.SIGKILL, point
            assert_readers_are_not_misled(study, warehouse)
        if stage == "load":  # dlt's working folder is all that knew of the half-done load
            shutil.rmtree(warehouse.with_name("w.duckdb.work"))
    assert_recovers(study, warehouse)


def test_kills_at_random_moments(study, warehouse, spawn, seed):
    generator = random.Random(seed)
    log = warehouse.with_name("w.duckdb.work") / "logs" / "dbt.log"
    # Each kill waits for dbt to start so many nodes, of well over a hundred, so that it lands on any machine.
    for nodes in (0, *sorted(generator.sample(range(1, 70), 3))):
        log.unlink(missing_ok=True)
        process = spawn("run", study[0][1], "--warehouse", warehouse)
        while process.is_alive() and (log.read_text().count(" START ") if log.exists() else 0) < nodes:
            time.sleep(0.02)
        process.join(generator.uniform(0, 0.1 if nodes else 0.5))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL, f"The command ended before the kill at node {nodes}."
        assert_readers_are_not_misled(study, warehouse)
    assert_recovers(study, warehouse)


def test_a_full_disk_is_told_without_a_traceback(study, warehouse, spawn, tmp_path):
    for arguments in (["load", study[0][1]], ["build"]):
        said = tmp_path / f"{arguments[0]}.txt"
        process = spawn(*arguments, "--warehouse", warehouse, largest_file=40_000, output=str(said))
        process.join()
        assert (process.exitcode, "Traceback" in said.read_text()) == (1, False), said.read_text()
        assert "File too large" in said.read_text()
        assert_readers_are_not_misled(study, warehouse)
        invoke("load", study[0][1], "--warehouse", warehouse)
    assert_recovers(study, warehouse)
