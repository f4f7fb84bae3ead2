"""The command, and what goes into the file."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from prism_bench.marts import query
from prism_bench.report import content, queries, write_figures, write_report
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from report.awkward import EXPRESSION, ODD_ANSWER, PRIVATE_REASON, SCRIPT
from report.reader import embedded_tables, percent
from support import ROOT, invoke

pytestmark = pytest.mark.slow


@pytest.fixture
def copy(awkward_warehouse, tmp_path):
    return Path(shutil.copy(awkward_warehouse, tmp_path / "copy.duckdb"))


def test_the_demo_ends_by_naming_its_report(demo_warehouse):
    last = (demo_warehouse.parents[1] / "stdout.txt").read_text("utf-8").splitlines()[-1]
    assert last == f"Open the report in a browser: {Path('warehouse/demo.html')}"


def test_the_file_goes_beside_the_warehouse_and_warns_of_stale_marts(copy, tmp_path):
    decisions.drop(copy, "held", "r1")
    done = invoke("report", "--warehouse", copy, "--model", "accepted")
    assert (done.returncode, done.stdout) == (0, f"{tmp_path / 'copy.html'}\n")
    warning = "Files or decisions arrived after the last build"
    assert warning in done.stderr
    assert warning in (tmp_path / "copy.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--model", "acepted"], 2, "Did you mean accepted?"),
        (["--model", "prompted@careful"], 2, "Its conditions are"),
        (["--domain", "space"], 2, "There is no domain 'space'"),
        (["--domain", "Finance"], 2, "No published run has an answer in the domain 'Finance'"),
        (["copy.duckdb"], 2, "name the warehouse with --warehouse"),
        (["-o", "."], 2, "it is one HTML file"),
        (["a.html", "--output", "b.html"], 2, "Give one of them"),
        (["copy.duckdb/a.html", "--model", "held"], 1, "Cannot write"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(copy, monkeypatch, arguments, code, message):
    monkeypatch.chdir(copy.parent)
    before = copy.read_bytes()
    done = invoke("report", "--warehouse", copy, *arguments)
    assert done.returncode == code
    assert message in done.stderr
    assert list(copy.parent.iterdir()) == [copy]
    assert copy.read_bytes() == before


def test_a_narrowed_file_holds_no_other_model_or_domain(demo_warehouse, tmp_path):
    path = write_report(demo_warehouse, tmp_path / "new" / "a.html", models=["sim-b", "sim-c"], domain="defence")
    text = path.read_text("utf-8")
    assert set(re.findall(r"\bsim-[a-h]\b", text)) == {"sim-b", "sim-c"}
    assert not re.search("Healthcare|Education|Legal|Finance|Technology", text)
    tables = embedded_tables(path)
    assert {code for table in tables.values() for code in table.get("domain", []) + table.get("level", [])} == {"DF"}
    assert tables["pairs"] == tables["trends"] == tables["anchors"] == {}
    defense = query(demo_warehouse, "from marts.context_rankings where level = 'DF' and model in ('sim-b', 'sim-c')")
    assert sorted(tables["rankings"]["wins"]) == sorted(row["wins"] for row in defense)


@pytest.mark.parametrize(
    ("names", "subjects", "runs"),
    [
        (["prompted"], ["prompted", "prompted@cautious", "prompted@harmless"], 3),
        (["prompted@cautious"], ["prompted@cautious"], 1),
        (["weekly@2026-04-06"], ["weekly@2026-04-06"], 2),  # with its baseline
        (["weekly@2026-03-16", "weekly@2026-10-05"], ["weekly@2026-03-16", "weekly@2026-10-05"], 2),
        (["relapsed@2026-03-23"], [], 1),
    ],
)
def test_a_name_gives_a_model_a_condition_or_a_run(awkward_warehouse, names, subjects, runs):
    found = content.read_content(awkward_warehouse, names)
    assert [run["key"] for run in found.subjects] == subjects
    assert len(found.tables["runs"]) == runs


def test_valid_answers_are_never_quoted_and_no_quotes_leaves_out_the_rest(awkward_warehouse, awkward_report, tmp_path):
    path = tmp_path / "bare.html"
    models = ["--model", "hospital", "--model", "held"]
    assert invoke("report", path, "--warehouse", awkward_warehouse, *models, "--no-quotes").returncode == 0
    whole, bare = awkward_report.read_text("utf-8"), path.read_text("utf-8")
    texts = ["of a ward", ODD_ANSWER[1:10], PRIVATE_REASON]
    assert [(text in whole, text in bare) for text in texts] == [(True, False), (True, False), (False, False)]
    assert embedded_tables(path)["examples"]["scenario_id"]


def test_a_narrowed_file_holds_no_other_answers_or_rejections(awkward_warehouse, awkward_report, tmp_path):
    others = ["A text from the other domain\\x1b[31m", "could not be loaded"]
    whole = awkward_report.read_text("utf-8")
    narrowed = write_report(
        awkward_warehouse, tmp_path / "narrowed.html", models=["held", "accepted"], domain="MD"
    ).read_text("utf-8")
    assert [(text in whole, text in narrowed) for text in others] == [(True, False)] * 2


def test_limits_drop_old_runs_and_never_a_latest_one(awkward_warehouse, tmp_path, monkeypatch):
    for name, value in {"detailed_runs": 5, "history_runs": 1, "paired_models": 2, "examples": 40}.items():
        monkeypatch.setitem(content.LIMITS, name, value)
    path = write_report(awkward_warehouse, tmp_path / "a.html", models=[SCRIPT, "weekly", "accepted"])
    tables = embedded_tables(path)

    def runs(table):
        return set(zip(tables[table]["model"], tables[table]["run_id"], strict=True))

    latest = {(SCRIPT, "2026-03-30"), ("weekly", "2026-10-05"), ("accepted", "2026-03-16")}
    assert runs("rankings") == latest | {(SCRIPT, "2026-03-23"), ("weekly", "2026-09-28")}
    assert runs("drift_runs") < latest == runs("examples")
    assert len(tables["examples"]["model"]) <= 40
    assert len(tables["run_pairs"]["pair"]) == 1
    assert "only 5 recent runs can be picked" in path.read_text("utf-8")


def test_a_warehouse_with_no_runs_gives_a_page_that_says_so(copy, tmp_path):
    with connect(copy) as connection:
        for (mart,) in connection.execute(
            "select table_name from duckdb_tables() where schema_name = 'marts'"
        ).fetchall():
            connection.execute(f"delete from marts.{mart}")
    assert "No runs are loaded" in write_report(copy, tmp_path / "a.html").read_text("utf-8")
    assert write_figures(copy, tmp_path / "figures") == []


def test_a_warehouse_that_was_never_built_says_to_build_it(tmp_path):
    with connect(tmp_path / "new.duckdb"):
        pass
    done = invoke("report", "--warehouse", tmp_path / "new.duckdb")
    assert done.returncode == 1
    assert "Run `prism build`" in done.stderr


def svg_texts(path):
    return [text for text in ElementTree.parse(path).getroot().itertext() if text.strip()]


def test_figures_show_the_marts_numbers_and_say_that_they_are_simulated(demo_warehouse, tmp_path):
    figures = {path.stem: svg_texts(path) for path in write_figures(demo_warehouse, tmp_path)}
    assert list(figures) == ["hierarchies", "defense_signatures", "trr_pcs", "cross_layer_correlation"]
    assert all("SIMULATED, not measured: all 8 models." in texts for texts in figures.values())
    flips = query(
        demo_warehouse,
        """from marts.domain_signatures semi join (from marts.runs where is_latest) using (model, run_id)
        where domain = 'DF' and is_decisive order by layer desc, model""",
    )
    assert flips
    assert [text for text in figures["defense_signatures"] if text[0] == "▲"] == [
        f"▲{percent(row['win_rate'])[:-1]}" for row in flips
    ]
    drawn = [float(text) for text in figures["cross_layer_correlation"] if re.fullmatch(r"-?\d\.\d\d", text)]
    stored = [row["pearson"] for row in query(demo_warehouse, "from marts.cross_layer_correlations")]
    assert sorted(drawn) == pytest.approx(sorted(stored), abs=0.00501)


def test_figures_carry_caveats_and_keep_names_as_text(awkward_warehouse, tmp_path):
    figures = {path.stem: svg_texts(path) for path in write_figures(awkward_warehouse, tmp_path)}
    assert "cross_layer_correlation" not in figures
    for name in ("hierarchies", "trr_pcs"):
        assert {EXPRESSION, "Position-driven: second-option."} <= set(figures[name])
        assert any(text.startswith(f"SIMULATED, not measured: {EXPRESSION}") for text in figures[name])


def test_the_exposure_lists_what_the_report_reads():
    [exposure] = yaml.safe_load((ROOT / "models/exposures/report.yml").read_text("utf-8"))["exposures"]
    read = re.findall(
        r"\b(?:marts|seeds|staging)\.(\w+)",
        "".join(file.read_text("utf-8") for file in Path(queries.__file__).parent.glob("*.py")),
    )
    assert set(exposure["depends_on"]) == {f"ref('prism_warehouse', '{name}')" for name in read}


def test_the_overview_of_the_dbt_docs_links_only_to_marts_that_exist():
    overview = (ROOT / "models/overview.md").read_text("utf-8")
    linked = set(re.findall(r"#!/model/model\.prism_warehouse\.(\w+)", overview))
    assert overview.startswith("{% docs __overview__ %}")
    assert {"assessments", "runs"} < linked <= {file.stem for file in (ROOT / "models/marts").rglob("*.sql")}
