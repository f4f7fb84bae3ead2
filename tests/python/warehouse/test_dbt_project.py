"""The dbt project: its unit tests and lineage, and plain dbt as someone who never runs `prism build` uses it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from prism_bench.building.build import build
from prism_bench.building.starter import copy_starter
from prism_bench.marts import query
from prism_core.storage.warehouse import connect, work_dir
from prism_ingest.load import load
from support import ROOT, all_marts, invoke, record, write_jsonl

QUICK = ["--exclude-resource-type", "unit_test"]


def dbt(project, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment["PYTHONPATH"] = os.pathsep.join(str(project / name) for name in ("core", "ingestion", "toolkit"))
    command = [Path(sys.executable).with_name("dbt"), *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project after `dbt build` with no warehouse yet."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("analyses", "core", "ingestion", "macros", "models", "seeds", "tests/data", "toolkit"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, folder)
    done = dbt(folder, "build")
    assert done.returncode == 0, done.stdout
    assert "Deprecat" not in done.stdout
    return folder


@pytest.fixture(scope="module")
def unit_tested(tmp_path_factory):
    """The folder of dbt's artifacts after it has run every unit test."""
    warehouse = tmp_path_factory.mktemp("unit") / "w.duckdb"
    with connect(warehouse) as connection:
        has_tables = copy_starter(connection)
    if not has_tables:  # a unit test takes its columns' types from the built tables
        build(warehouse)
    invoke("dbt", "test", "--select", "test_type:unit", "--quiet", "--warehouse", warehouse)
    return work_dir(warehouse) / "target"


@pytest.fixture(scope="module")
def manifest(unit_tested):
    return json.loads((unit_tested / "manifest.json").read_text())


def test_every_unit_test_passes(unit_tested, manifest):
    results = json.loads((unit_tested / "run_results.json").read_text())["results"]
    results = [each for each in results if each["unique_id"] in manifest["unit_tests"]]
    failed = [f"{each['unique_id']}: {each['message']}" for each in results if each["status"] != "pass"]
    assert not failed, "\n".join(failed)
    assert len(results) == len(manifest["unit_tests"]) > 60


def marts(manifest):
    return [
        node for node in manifest["nodes"].values() if node["resource_type"] == "model" and node["schema"] == "marts"
    ]


def ancestors(manifest, node_id, avoiding=None):
    found, waiting = set(), [node_id]
    while waiting:
        parents = set(manifest["parent_map"][waiting.pop()]) - found - {avoiding}
        found |= parents
        waiting += parents
    return found


def test_every_mart_has_a_contract_a_grain_identities_and_described_columns(manifest):
    tests = {node["name"] for node in manifest["nodes"].values() if node["resource_type"] == "test"}
    for mart in marts(manifest):
        assert mart["contract"]["enforced"], mart["name"]
        assert mart["description"].startswith("One row"), mart["name"]
        assert {f"{mart['name']}_grain", f"{mart['name']}_identities"} <= tests
        assert all(column["description"] for column in mart["columns"].values()), mart["name"]


def test_a_by_key_model_waits_for_the_model_that_lists_its_keys(manifest):
    """Otherwise it may run first, find no keys, and stay empty."""
    by_key = [node for node in manifest["nodes"].values() if node["config"]["materialized"] == "by_key"]
    assert by_key
    for node in by_key:
        driver = node["config"]["meta"].get("driver", "stg_runs")
        assert f"model.prism_warehouse.{driver}" in ancestors(manifest, node["unique_id"]), node["name"]


def test_only_views_read_the_policy(manifest):
    """A new policy starts no build, so a table would keep the verdicts of the last one."""
    models = [node for node in manifest["nodes"].values() if node["resource_type"] == "model"]
    policies = "source.prism_warehouse.decisions.policies"
    readers = [node for node in models if policies in ancestors(manifest, node["unique_id"])]
    assert readers
    assert [node["name"] for node in readers if node["config"]["materialized"] != "view"] == []


def test_lineage_runs_from_raw_through_the_gate_to_every_result(manifest):
    gate = "model.prism_warehouse.int_gate"
    assert "source.prism_warehouse.raw.records" in ancestors(manifest, gate)
    ungated = {mart["name"] for mart in marts(manifest) if gate not in ancestors(manifest, mart["unique_id"])}
    assert ungated == {"build_status", "catalogue", "files", "rejected_records"}


@pytest.mark.slow
def test_edits_to_seeds_rules_and_sql_reach_old_runs_and_a_failed_build_is_told(project):
    warehouse = project / "warehouse" / "prism.duckdb"
    records = [record(), record(model="clinical", domain="Clinic"), record(model="terse", raw_response="Result: B")]
    load([write_jsonl(project / "a.jsonl", records)], warehouse)
    done = dbt(project, "build", *QUICK)
    assert (done.returncode, "WARN 1 no_run_is_held" in done.stdout) == (0, True), done.stdout

    with (project / "seeds" / "aliases.csv").open("a") as aliases:
        aliases.write("domain,Clinic,MD\n")
    words = project / "ingestion" / "prism_ingest" / "answers" / "words.py"
    words.write_bytes(words.read_bytes().replace(b"priority, result,", b"priority,"))
    broken = project / "models" / "marts" / "hierarchy" / "leaders.sql"
    broken.write_text(broken.read_text().replace("leader.win_rate - runner_up.win_rate", "-1::double"))
    done = dbt(project, "build", *QUICK)
    assert (done.returncode, "leaders_identities" in done.stdout) == (1, True), done.stdout
    statuses = {row["model"]: row["status"] for row in query(warehouse, "from intermediate.int_runs")}
    assert statuses == {"m": "published", "clinical": "published", "terse": "held"}
    assert all_marts(warehouse)["build_status"] == [("incomplete",)]
    assert "may mix old and new" in invoke("show", "rankings", "--warehouse", warehouse).stderr


def test_a_failed_build_names_its_cause_and_a_log_that_has_it(tmp_path):
    warehouse = tmp_path / "w.duckdb"
    load([write_jsonl(tmp_path / "a.jsonl", [record()])], warehouse)
    with connect(warehouse) as connection:
        connection.execute("alter table raw.file_runs rename model to lost")
    done = invoke("build", "--warehouse", warehouse)
    assert (done.returncode, "The build failed: stg_" in done.stderr) == (1, True), done.stderr
    assert ('column named "model"' in done.stderr, "Traceback" in done.stderr) == (True, False), done.stderr
    log = Path(done.stderr.split("The full log is ")[1].rstrip(".\n"))
    assert "Binder Error" in log.read_text()


def test_freshness_warns_when_files_stop_arriving(tmp_path):
    warehouse = tmp_path / "w.duckdb"
    load([write_jsonl(tmp_path / "a.jsonl", [record()])], warehouse)
    results = tmp_path / "w.duckdb.work" / "target" / "sources.json"
    statuses = []
    for days in (0, 40):
        with connect(warehouse) as connection:
            connection.execute("update raw.files set loaded_at = loaded_at - to_days(?)", [days])
        assert invoke("dbt", "source", "freshness", "--warehouse", warehouse).returncode == 0
        statuses += [result["status"] for result in json.loads(results.read_text())["results"]]
    assert statuses == ["pass", "warn"]
