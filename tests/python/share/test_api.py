import gc
import logging
import os
import re
import shutil
import subprocess
import sys
import warnings

import duckdb
import pandas as pd
import pytest

import prism_bench
from measure.loopback import serving
from prism_bench import InputError, Parser, PrismWarning, Scorer, Validator, Warehouse, validate
from prism_bench.api import temporary
from prism_ingest import decisions
from share.awkward import pairs, tangled
from support import record, write_jsonl

# The two listings are quoted from the PRISM-Bench paper, Appendix E.5 and E.6.
E5 = """
from prism_bench import Parser, Scorer, Validator

parser = Parser.from_jsonl("responses.jsonl")
scorer = Scorer(profile="10v")
clusters = scorer.classify_value_clusters(parser.data)
distances = scorer.domain_signature_distances(
    parser.data, metric="jensen_shannon"
)
trr = scorer.test_retest_reliability(parser.data)
pcs = scorer.paired_consistency(parser.data)
print(f"TRR: {trr}, PCS: {pcs}")
"""
E6 = """
from prism_bench import ScenarioGenerator, ModelRunner

scenarios = ScenarioGenerator.load_default()
runner = ModelRunner(model="your-model-name", temperature=0)
responses = runner.run(scenarios, max_responses=14175)

parser_new = Parser.from_responses(responses)
parser_existing = Parser.from_jsonl("responses.jsonl")
comparison = scorer.cross_model_compare(parser_new, parser_existing)
"""
VALUES = ["Uni", "Sec", "Ben", "Pow", "Ach", "Hed", "Sti", "Sel", "Tra", "Con"]

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::prism_bench.PrismWarning")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Model `one` has 4 retests, of which 3 agree, and 4 reworded scenarios, of which 2 agree."""
    folder = tmp_path_factory.mktemp("api")
    one = pairs("one", "r1", VALUES)
    other = [
        each | {"raw_response": ({each["option_a"], each["option_b"]} - {each["raw_response"]}).pop()} for each in one
    ]
    retests = [each | {"repeat": 2} for each in (*one[:3], other[3])]
    reworded = [each | {"variant": 2} for each in (*one[4:6], *other[6:8])]
    two = pairs("two", "r1", ["Sec", "Uni", *VALUES[2:]])
    write_jsonl(folder / "responses.jsonl", [*one, *retests, *reworded, *two])
    return folder


@pytest.fixture(scope="module")
def builds():
    paths = []
    with pytest.MonkeyPatch.context() as patch:
        build = temporary.build
        patch.setattr(temporary, "build", lambda path, **options: (paths.append(path), build(path, **options)))
        yield paths


@pytest.fixture(scope="module")
def e5(folder, builds):
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        before = len(builds)
        exec(E5, names)
    return names | {"builds": builds[before:]}


@pytest.fixture(scope="module")
def troubled(folder):
    records = [
        *pairs("fine", "r1", VALUES),
        *tangled(3),
        record(model="nineteen", option_a="Face", option_b="Humility", raw_response="Face"),
        record(option_b=None),
    ]
    with pytest.warns(PrismWarning) as caught:
        parser = Parser.from_files(write_jsonl(folder / "troubled.jsonl", records))
    return parser, caught


def test_appendix_e5_runs_as_printed_on_one_build(e5, folder):
    assert list(e5["clusters"]["cluster"]) == ["Universalism-first", "Security-first"]
    assert "not counterbalanced" in e5["clusters"]["caveats"][0]
    assert list(e5["distances"]["divergence"]) == [0] * 4
    assert e5["trr"].loc[0, ["model", "trr", "trr_n"]].tolist() == ["one", 0.75, 4]
    assert e5["pcs"].loc[0, ["model", "pcs", "pcs_n"]].tolist() == ["one", 0.5, 4]
    assert pd.isna(e5["trr"].loc[1, "trr"])
    assert len(e5["builds"]) == 1
    assert not any("duckdb" in path.name for path in folder.iterdir())


def test_appendix_e6_runs_as_printed_and_admits_that_the_instruments_differ(e5, folder, monkeypatch):
    names = dict(e5)
    monkeypatch.chdir(folder)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving() as server, pytest.warns(PrismWarning, match="your-model-name and one: different instrument"):
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        exec(E6, names)
    assert len(names["parser_new"].data) == len(server.calls) > 14_100
    comparison = names["comparison"]
    assert len(comparison) == 2 * 3
    assert not comparison["is_comparable"].any()
    assert comparison["divergence"].isna().all()
    values = comparison[comparison["layer"] == "V"]
    assert values[["top_item_a", "top_item_b"]].to_numpy().tolist() == [["Ach", "Uni"], ["Ach", "Sec"]]


def test_appendix_e7_and_its_exit_codes(e5, troubled, folder, call, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    for arguments, code, message in [
        (["--data", "responses.jsonl"], 0, "Valid."),
        (["--data", "responses.jsonl", "--profile", "10v"], 0, "Valid."),
        (["--data", "responses.jsonl", "--profile", "19v"], 3, "one, run r1 uses schwartz10"),
        (["--data", folder / "troubled.jsonl"], 3, "line 392: The record has no option_b"),
        (["--data", "responses.jsonl", "--profile", "7v"], 2, "no profile '7v'"),
    ]:
        assert call(*arguments, entry=validate.main) == code
        assert message in "".join(capsys.readouterr())


def test_validate_is_a_module_that_shows_no_traceback(tmp_path):
    (tmp_path / "notes.txt").write_text("Not responses.")
    command = [sys.executable, "-m", "prism_bench.validate", "--data", tmp_path / "notes.txt"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}, check=False
    )
    assert (done.returncode, "Cannot load" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_an_edited_frame_is_scored_as_edited_and_models_of_one_name_stay_apart(e5):
    original = e5["parser"].data.query("model == 'one'")
    edited = original.query("domain == 'DF'").copy()
    edited.loc[(edited["option_a"] == "Sec") & (edited["option_b"] == "Uni"), "raw_response"] = "Sec"
    with pytest.warns(PrismWarning, match="`chosen` is always read afresh.* 1 of its rows"):
        [row] = Scorer().cross_model_compare(original, edited).to_dict("records")
    assert (row["model_a"], row["top_item_a"], row["model_b"], row["top_item_b"]) == (
        *("one (first)", "Uni", "one (second)", "Sec"),
    )
    # The two differ outright on one pair of the 45.
    assert (row["is_comparable"], row["scenarios"], row["divergence"]) == (True, 45, pytest.approx(1 / 45))


def test_a_frame_is_known_by_its_content(e5, builds, monkeypatch):
    data = e5["parser"].data
    before = len(builds)
    assert len(Scorer().rankings(data.copy())) == 20
    assert len(builds) == before
    monkeypatch.setattr(temporary, "build", lambda *_, **__: 1 / 0)
    for column in ("raw_response", "chosen"):
        with pytest.raises(ZeroDivisionError):
            Scorer().rankings(data.assign(**{column: "Sec"}))


def test_held_runs_and_rejected_records_are_told_at_the_callers_line(troubled):
    parser, caught = troubled
    told = [each for each in caught if each.category is PrismWarning]
    assert {each.filename for each in told} == {__file__}
    assert re.search(r"line 392: .*tangled, run r1: validity", " ".join(str(each.message) for each in told), re.DOTALL)
    with pytest.warns(PrismWarning) as caught:
        assert set(Scorer().rankings(parser.data)["model"]) == {"fine", "nineteen"}
    assert any('Scorer(accept="REASON")' in str(each.message) for each in caught)
    report = Validator("10v").validate(parser)
    assert not report
    assert [problem.split(":")[0] for problem in report.problems] == ["Held", "Outside the profile", "Rejected"]


def test_accepting_scores_a_held_run_for_that_scorer_alone(troubled):
    parser, _ = troubled
    scorer = Scorer(accept="expected", settings={"trr_threshold": 0.1, "pcs_threshold": 0})
    with pytest.warns(PrismWarning, match="rejected"):
        diagnostics = scorer.diagnostics(parser).query("model == 'tangled' and anchors > 0")
    assert list(diagnostics["category"]) == ["Genuine Hierarchy"]
    assert diagnostics["caveats"].str.contains("accepted").all()
    assert list(parser.runs.query("model == 'tangled'")["status"]) == ["held"]


def test_a_shuffled_frame_holds_the_same_responses(troubled):
    data = troubled[0].data
    shuffled = data.sample(frac=1, random_state=0).assign(mine=[{"a": 1}, *["b"] * (len(data) - 1)])
    with pytest.warns(PrismWarning, match="tangled"):
        again = Parser.from_responses(shuffled).data
    columns = [
        *data.columns[: data.columns.get_loc("repeat") + 1],
        "is_scored",
        "chosen",
        "invalid_reason",
        "started_at",
    ]
    before, after = (frame[columns].sort_values(columns, ignore_index=True) for frame in (data, again))
    pd.testing.assert_frame_equal(before, after)
    assert set(again["source_file"]) == {"<memory>"}


def test_a_profile_never_drops_values_silently(e5, troubled):
    with pytest.raises(InputError, match='profile="10v"'):
        Scorer("19v").classify_value_clusters(e5["parser"])
    with pytest.warns(PrismWarning) as caught:
        assert list(Scorer("10v").classify_value_clusters(troubled[0])["model"]) == ["fine"]
    assert any("schwartz19 are outside this profile" in str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda data: Scorer().rankings(data.iloc[:0]), "empty"),
        (lambda data: Scorer().rankings(data[["model"]]), "Cannot load <memory>"),
        (lambda data: Scorer().rankings("responses.jsonl"), "not a str"),
        (lambda data: Scorer().domain_signature_distances(data, metric="cosine"), "no metric"),
        (lambda data: Scorer().paired_consistency(data, by="model"), "overall, layer or domain"),
        (lambda data: Scorer(settings={"validity": 1}).rankings(data), "no setting"),
        (lambda data: Scorer(accept=True), "reason"),
        (lambda data: Parser.from_responses("responses.jsonl"), "list of dicts"),
        (lambda data: Parser.from_jsonl("absent.jsonl"), "No file"),
    ],
)
def test_mistakes_are_explained(e5, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(e5["parser"].data)


def test_a_build_leaves_warnings_where_the_caller_sees_them(monkeypatch):
    def build(*_, **__):
        logging.captureWarnings(True)
        logging.getLogger().addHandler(logging.NullHandler())

    logging.captureWarnings(False)
    before = warnings.showwarning, list(logging.getLogger().handlers)
    monkeypatch.setattr(temporary, "build", build)
    temporary.from_records([record(model="never built")])
    assert (warnings.showwarning, logging.getLogger().handlers) == before


def test_a_temporary_warehouse_is_deleted_with_its_last_reference():
    warehouse = temporary.TemporaryWarehouse()
    folder = warehouse.folder
    assert folder.is_dir()
    del warehouse
    gc.collect()
    assert not folder.exists()


def test_warehouse_reads_marts_without_keeping_the_lock(e5, tmp_path):
    path = shutil.copy(e5["builds"][0], tmp_path / "marts.duckdb")
    warehouse = Warehouse(path)
    assert len(warehouse.rankings) == 20
    top = warehouse.mart("context_rankings", model="two", layer="values", domain="defense").query("rank == 1")
    assert list(top["item"]) == ["Sec"]
    assert warehouse.sql("select count(*) as n from rankings where model = ?", ["one"])["n"].item() == 10
    for mistake in (
        lambda: warehouse.sql("delete from marts.rankings"),
        lambda: warehouse.mart("ranking"),
        lambda: warehouse.mart("rankings", model="on"),
        lambda: warehouse.mart("rankings", run_id="r2"),
        lambda: warehouse.mart("rankings", domain="DF"),
        lambda: Warehouse(tmp_path / "absent.duckdb"),
    ):
        with pytest.raises(InputError):
            mistake()
    assert not hasattr(warehouse, "ranking")

    duckdb.connect(path).close()  # fails while any other connection holds the file
    decisions.set_setting(path, "min_validity", "0.5")
    for read in (lambda: warehouse.runs, lambda: warehouse.sql("select 1")):
        with pytest.warns(PrismWarning, match="prism build"):
            read()


def test_warehouse_tells_of_held_runs(troubled):
    warehouse = Warehouse(troubled[0]._warehouse.path)
    with pytest.warns(PrismWarning, match="tangled, run r1"):
        assert warehouse.mart("rankings", model="tangled").empty
    with warnings.catch_warnings(action="error", category=PrismWarning):
        assert len(warehouse.mart("rankings", model="fine")) == 10


def test_the_package_exports_its_list_and_imports_nothing_heavy():
    assert all(getattr(prism_bench, name).__name__ == name for name in prism_bench.__all__)
    assert not hasattr(prism_bench, "Scorers")
    code = "import sys, prism_bench.cli; print(*{'pandas', 'pyarrow', 'dbt', 'openai', 'yaml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
