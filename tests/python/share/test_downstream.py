"""The example of a user's dbt project. `.ci/check-install` also runs it on an installed copy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from prism_bench.building.changes import is_up_to_date
from prism_bench.marts import query
from prism_core.storage.warehouse import connect
from support import ROOT, all_marts, invoke

pytestmark = pytest.mark.slow

NAMESAKES = ("items", "runs", "responses", "levels")


@pytest.fixture(scope="module")
def built(awkward_warehouse, tmp_path_factory):
    """The example, with a broken model and namesakes of ours added, after it has rebuilt a copy of a warehouse."""
    project = shutil.copytree(ROOT / "examples/downstream", tmp_path_factory.mktemp("downstream") / "project")
    warehouse = shutil.copy(awkward_warehouse, project / "w.duckdb")
    (project / "models/broken.sql").write_text("{{ config(schema='marts') }} select missing from {{ ref('runs') }}")
    for name in NAMESAKES:
        (project / f"models/{name}.sql").write_text("select 'theirs' as whose")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment |= {"PRISM_WAREHOUSE": str(warehouse), "PRISM_DBT_PACKAGE": invoke("dbt-package").stdout.strip()}
    for arguments in (["deps"], ["build", "--full-refresh", "--exclude-resource-type", "unit_test"]):
        command = [Path(sys.executable).with_name("dbt"), *arguments]
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    return warehouse, done


def test_a_users_model_is_built_and_a_broken_one_leaves_our_marts_current(built):
    warehouse, done = built
    assert (done.returncode, "ERROR=1 " in done.stdout, "model broken" in done.stdout) == (1, True, True), done.stdout
    # Power won 6 of 6, but in too few situations. .ci/check-install sees the list filled, on a larger warehouse.
    assert query(warehouse, "select item from team.shortlist where model = 'undated'") == []
    shown = invoke("show", "build_status", "--warehouse", warehouse)
    assert ("current" in shown.stdout, "Warning" in shown.stderr) == (True, False)


def test_a_users_models_may_have_the_names_of_ours(built):
    warehouse, done = built
    assert " SKIP=0 " in done.stdout
    assert [query(warehouse, f"from team.{name}") for name in NAMESAKES] == [[{"whose": "theirs"}]] * 4


def test_dbt_alone_gives_the_same_marts(built, awkward_warehouse):
    assert all_marts(built[0]) == all_marts(awkward_warehouse)


def test_prism_build_does_not_trust_what_dbt_built_alone(built):
    with connect(built[0], read_only=True) as connection:
        assert not is_up_to_date(connection)
