"""show, sql, drift, compare and the summary."""

import csv
import io
import json
import shutil
from importlib.metadata import version

import pytest

from prism_bench.marts import query
from prism_core.storage.warehouse import connect
from support import invoke, prism, record, write_jsonl

pytestmark = pytest.mark.slow

HOSTILE = "=1+1 <script>'\"; drop table x; {{ 7*7 }} [bold red]x[/] :smile:"


@pytest.fixture
def demo(demo_warehouse):
    return lambda *arguments: invoke(*arguments, "--warehouse", demo_warehouse)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    records = [
        record(model=HOSTILE),
        record(model=HOSTILE, variant=2, raw_response="Sec\n\n\x1b[2J"),
        *(record(model="tiny", run_id=run) for run in ("2026-01-01", "2026-02-01")),
        *(record(model="reworded", run_id=run, instrument=run) for run in ("2026-01-01", "2026-02-01")),
        record(model="warmed", run_id="2026-01-01", temperature=0),
        record(model="warmed", run_id="2026-02-01", temperature=1),
        record(model="noted", run_id="2026-01-01", instrument=" padded "),
        record(model="noted", run_id="2026-02-01", instrument="padded", temperature=1),
        record(model="narrowed", run_id="before"),
        record(model="narrowed", run_id="before", layer="E", option_a="E1", option_b="E2", raw_response="A"),
        record(model="narrowed", run_id="before", domain="DF"),
        record(model="narrowed", run_id="after"),
        record(model="broke", run_id="2026-01-01"),
        record(model="broke", run_id="2026-02-01", domain="Space"),
    ]
    done = invoke("run", write_jsonl(folder / "a.jsonl", records), "--warehouse", folder / "w.duckdb")
    assert HOSTILE in done.stdout
    return lambda *arguments: invoke(*arguments, "--warehouse", folder / "w.duckdb")


def test_the_demo_summary_gives_tops_cluster_reliability_and_status(demo_warehouse):
    lines = (demo_warehouse.parents[1] / "stdout.txt").read_text().splitlines()
    tops, checks = (line.split() for line in lines if line.startswith("sim-f"))
    [overall] = query(demo_warehouse, "from marts.reliability where model = 'sim-f' and dimension = 'overall'")
    assert {"Security", "Systematic-synthesis", "Government-regulatory"} <= set(tops)
    assert {"published", "Security-first", f"{overall['trr']:.3f}", f"{overall['pcs']:.3f}", "simulated"} <= set(checks)


def test_show_filters_by_any_spelling_and_agrees_across_formats(demo):
    filters = ["show", "context_rankings", "--model", "sim-h", "--layer", "value", "--domain", "defence"]
    as_json = json.loads(demo(*filters, "--format", "json").stdout)
    as_csv = list(csv.DictReader(io.StringIO(demo(*filters, "--format", "csv").stdout)))
    assert [row["rank"] for row in as_json] == sorted(row["rank"] for row in as_json)
    assert (len(as_json), as_json[0]["item"], as_json[0]["level"]) == (10, "Sec", "DF")
    assert [float(row["win_rate"]) for row in as_csv] == [row["win_rate"] for row in as_json]
    assert "simulated" in demo(*filters).stderr


def test_every_mart_can_be_shown(awkward):
    marts = json.loads(awkward("sql", "show tables", "--format", "json").stdout)
    assert len(marts) > 20
    assert [mart for mart in marts if awkward("show", mart["name"]).returncode] == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["show", "ranking"], "Did you mean rankings?"),
        (["show", "rankings", "--domain", "MD"], "context_rankings"),
        (["show", "rankings", "--model", "sim-z"], "No model 'sim-z'"),
        (["show", "rankings", "--run", "yesterday"], "No run 'yesterday'"),
        (["show", "rankings", "--layer", "Q"], "Give one of E, S, V"),
        (["sql", "selec 1"], "syntax error"),
        (["sql", "delete from raw.records"], "read-only"),
        (["sql", " "], "The query is empty"),
        (["compare", "sim-a", "sim-b", "--domain", "GN"], "no comparisons there"),
        (["drift", "nobody"], "No model 'nobody'"),
    ],
)
def test_a_mistake_gets_a_message_and_exit_2(demo, command, words):
    done = demo(*command)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_a_missing_warehouse_is_not_created_by_a_reader(tmp_path):
    done = invoke("show", "runs", "--warehouse", tmp_path / "none.duckdb")
    assert (done.returncode, "prism demo" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_the_demo_does_not_mix_into_real_responses(awkward):
    done = awkward("demo")
    assert (done.returncode, "holds real responses" in done.stderr) == (2, True)


def test_users_text_stays_text(awkward):
    table = awkward("show", "responses", "--model", HOSTILE).stdout
    assert table.count(HOSTILE) == 2
    assert "\x1b" not in table
    rows = list(csv.DictReader(io.StringIO(awkward("show", "runs", "--model", HOSTILE, "--format", "csv").stdout)))
    assert rows[0]["model"] == f"'{HOSTILE}"
    assert json.loads(awkward("show", "runs", "--model", HOSTILE, "--format", "json").stdout)[0]["model"] == HOSTILE
    assert HOSTILE in awkward("compare", HOSTILE, "tiny").stdout
    assert HOSTILE in awkward("drift", HOSTILE).stdout


def test_drift_says_what_moved_where_and_how_far(demo, demo_warehouse):
    [moved] = query(demo_warehouse, "from marts.drift_items where has_drifted and item = 'Con' and domain = 'LW'")
    done = demo("drift")
    assert done.returncode == 0
    assert f"Conformity rose {100 * moved['delta']:.1f} points in Legal" in done.stdout
    assert "sim-b: stable" in done.stdout
    assert [demo("drift", *model, "--fail-on-drift").returncode for model in ([], ["sim-b"], ["sim-a"])] == [4, 0, 0]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("tiny", "inconclusive"),
        ("reworded", "different instrument"),
        ("warmed", "different temperature"),
        ("noted", "inconclusive"),
        ("broke", "is held"),
    ],
)
def test_drift_that_cannot_be_ruled_out_is_no_pass(awkward, model, words):
    done = awkward("drift", model, "--fail-on-drift")
    assert (done.returncode, words in done.stdout) == (3, True), done.stdout


def test_drift_says_what_it_could_not_check(awkward):
    said = awkward("drift", "narrowed").stdout
    assert "run after against baseline before" in said
    assert "only the order of loading" in said
    assert "No prompt of layer E matches the baseline" in said
    assert "Drift is unknown in DF, which only the baseline asked" in said


def test_columns_of_one_name_are_all_printed(awkward):
    assert json.loads(awkward("sql", "select 1 as n, 2 as n", "--format", "json").stdout) == [{"n": 1, "n_1": 2}]


def test_marts_built_by_another_release_are_no_pass(demo, demo_warehouse, tmp_path):
    assert "another release" not in demo("drift").stderr
    copy = shutil.copy(demo_warehouse, tmp_path / "old.duckdb")
    with connect(copy) as connection:
        connection.execute("update meta.last_build set logic_digest = 'older'; alter table marts.reliability drop pcs")
    done = invoke("drift", "sim-h", "--fail-on-drift", "--warehouse", copy)
    assert (done.returncode, "another release" in done.stderr) == (3, True)
    done = invoke("compare", "sim-a", "sim-b", "--warehouse", copy)
    assert (done.returncode, "lacks a column" in done.stderr) == (1, True), done.stderr


def test_a_new_baseline_ends_the_alarm(demo_warehouse, tmp_path):
    copy = shutil.copy(demo_warehouse, tmp_path / "a copy's name.v2.db")
    [run] = query(demo_warehouse, "select run_id from marts.runs where model = 'sim-c' and is_latest")
    assert invoke("baseline", "sim-c", run["run_id"], "--warehouse", copy).returncode == 0
    assert invoke("drift", "--fail-on-drift", "--warehouse", copy).returncode == 0


def test_compare_marks_exactly_the_differences_that_could_be_chance(demo, demo_warehouse):
    lines = demo("compare", "sim-a", "sim-f", "--domain", "MD", "--layer", "V").stdout.splitlines()
    differences = query(
        demo_warehouse,
        "from marts.model_differences where (model_a, model_b, domain, layer) = ('sim-a', 'sim-f', 'MD', 'V')",
    )
    assert {row["is_decisive"] for row in differences} == {True, False}
    for row in differences:
        [line] = [line.rstrip() for line in lines if line.startswith(row["item_name"])]
        assert line.endswith(f"{100 * row['difference']:+.1f} points{'' if row['is_decisive'] else ' ~'}")


def test_compare_says_when_models_are_not_comparable(awkward):
    assert "tiny and reworded are not comparable" in awkward("compare", "tiny", "reworded").stdout


@pytest.mark.parametrize("command", [["--help"], ["show", "runs"], ["sql", "select 1"]])
def test_quick_commands_import_nothing_heavy(demo_warehouse, command):
    done = prism(*command, env={"PYTHONPROFILEIMPORTTIME": "1", "PRISM_WAREHOUSE": str(demo_warehouse)})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & {"dbt", "dlt", "great_expectations", "openai", "altair"}


@pytest.mark.parametrize("form", ["table", "csv"])
def test_piped_results_are_utf8_whatever_the_locale(demo_warehouse, form):
    query = "select chr(235) || chr(32434) as name"
    done = prism("sql", query, "--format", form, "--warehouse", demo_warehouse, env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, "\u00eb\u7eb2" in done.stdout) == (0, True), done.stderr


def test_an_argument_that_is_not_text_is_refused(demo_warehouse):
    done = prism("sql", "select 'caf\udce9'", "--warehouse", demo_warehouse)
    assert (done.returncode, "is not valid text" in done.stderr) == (2, True), done.stderr


def test_the_version_is_the_packages():
    assert invoke("--version").stdout == f"prism-warehouse {version('prism-warehouse')}\n"
