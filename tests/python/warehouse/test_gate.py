"""The gate, and the decisions that answer it."""

import shutil

import pandas as pd
import pytest

from prism_bench.building.quality.gate import GateInputs, judge
from prism_bench.marts import query
from prism_core.errors import PrismError
from support import invoke, record, write_jsonl

pytestmark = pytest.mark.slow

SCRIPT = "<script>alert(1)</script>{{ 7*7 }}$x"


def answers(model, valid, invalid, first=1, **fields):
    texts = ["Sec"] * valid + ["I cannot choose."] * invalid
    return [record(model=model, variant=n, phase="main", raw_response=t, **fields) for n, t in enumerate(texts, first)]


def statuses(warehouse):
    return {row["model"]: row["status"] for row in query(warehouse, "from marts.runs")}


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    records = [
        *answers("clean", 20, 0),
        *answers("unlucky", 97, 3),  # 97% is below 98.5%, but its upper bound of 98.97% is not
        *answers("low", 96, 4),
        *answers("low-too", 90, 10),
        *answers("misspelt", 20, 0),
        *answers("misspelt", 1, 0, first=21, domain="Clinic"),
        *answers("strange", 20, 0),
        *answers("strange", 1, 0, option_b=SCRIPT),
        *answers("wrong-layer", 1, 0, layer="E"),
        *answers("mirror", 1, 0, option_b="Security"),
        *(record(model="blank", variant=n, phase="main", raw_response="") for n in range(1, 6)),
        record(model="outage", raw_response=None, error="HTTP 503"),
    ]
    file = write_jsonl(folder / "a.jsonl", records)
    file.write_text(file.read_text() + '{"model": "clean", "layer"\n')
    return folder / "w.duckdb", invoke("run", file, "--warehouse", folder / "w.duckdb")


def test_bad_runs_are_held_and_the_others_published(gated):
    warehouse, done = gated
    assert done.returncode == 3
    published = {model for model, status in statuses(warehouse).items() if status == "published"}
    assert published == {"clean", "unlucky"}
    assert {row["model"] for row in query(warehouse, "from marts.rankings")} == published
    assert len(statuses(warehouse)) == 10


@pytest.mark.parametrize(
    "words",
    [
        "validity of layer V is 96.0% (96 of 100; at most 98.43% allowing for chance), 2.5 points below min_validity",
        "invalid answers: refusal 4",
        'unknown domain "Clinic" in 1 record',
        'unknown item "Sec" in 1 record',
        'unknown item "Sec against itself"',
        "every call failed",
        "prism alias TEXT CODE",
        "prism accept low r1 --reason TEXT --warehouse",
        "a.jsonl, line 371",
    ],
)
def test_the_message_says_what_failed_and_what_to_do(gated, words):
    assert words in gated[1].stderr


def test_each_cause_gets_only_the_steps_that_can_be_taken(gated):
    told = {text.partition(",")[0]: text for text in gated[1].stderr.split("Held: ")[1:]}
    steps = ("--max-tokens", "show responses", "show refusals", "show failed_calls", "prism alias", "prism accept")
    offered = {model: [step for step in steps if step in told[model]] for model in ("blank", "outage", "low")}
    assert offered == {
        "blank": ["--max-tokens"],
        "outage": ["show failed_calls"],
        "low": ["show responses", "show refusals", "prism accept"],
    }


def test_the_expectations_results_can_be_queried(gated):
    checks = query(gated[0], "from marts.quality_checks where model = 'low'")
    assert len(checks) == 9
    [failed] = [check for check in checks if not check["success"]]
    assert (failed["expectation"], failed["threshold"]) == ("expect_column_values_to_be_between", 0.985)


def test_data_docs_name_the_failing_runs_and_keep_text_as_text(gated, tmp_path):
    done = invoke("data-docs", tmp_path / "site", "--warehouse", gated[0])
    assert done.returncode == 0, done.stderr
    pages = "".join(page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    assert "low-too r1" in pages
    assert "web-assets" not in pages
    assert "alert(1)" in pages
    assert "<script>alert(1)" not in pages


def test_decisions_cover_what_was_loaded_so_far(gated, tmp_path):
    # A file named after a schema is the hardest name for DuckDB.
    shutil.copy(gated[0], tmp_path / "marts.duckdb")
    warehouse = tmp_path / "marts.duckdb"
    flags = ["--warehouse", warehouse]
    for command in (
        ["accept", "low", "r1", "--reason", "it's fine"],
        ["accept", "low-too", "r1", "--reason", "fine"],
        ["accept", "strange", "r1", "--reason", "one typo"],
        ["drop", "mirror", "r1"],
        ["drop", "outage", "r1"],
        ["drop", "blank", "r1"],
    ):
        assert invoke(*command, "--no-build", *flags).returncode == 0
    assert "leave them out" in invoke("show", "runs", *flags).stderr
    assert invoke("alias", "clinic", "Healthcare", *flags).returncode == 0
    assert [model for model, status in statuses(warehouse).items() if status == "held"] == ["wrong-layer"]
    assert "mirror" not in statuses(warehouse)
    wins = {row["model"]: row["wins"] for row in query(warehouse, "from marts.rankings where item = 'Sec'")}
    assert (wins["misspelt"], wins["strange"]) == (21, 20)

    later = [*answers("low", 96, 4), *answers("low-too", 1, 0, first=500), *answers("mirror", 1, 0)]
    assert invoke("run", write_jsonl(tmp_path / "b.jsonl", later), *flags).returncode == 3
    now = statuses(warehouse)
    assert (now["low"], now["low-too"], now["mirror"]) == ("published", "held", "published")

    assert invoke("set", "min_validity", "0.9", *flags).returncode == 0
    assert statuses(warehouse)["low-too"] == "published"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["accept", "lwo", "r1", "--reason", "x"], "Did you mean low?"),
        (["accept", "low", "r2", "--reason", "x"], "Its runs are r1"),
        (["accept", "low", "r1", "--reason", " "], "The reason is empty"),
        (["baseline", "low", "r1"], "is held"),
        (["alias", "Security", "Uni"], "already means the item Sec"),
        (["alias", "half", "P"], "--dimension scope"),
        (["alias", "x", "Nope"], "not a known code"),
        (["alias", "b", "Sec"], "A and B mean the options"),
        (["set", "min_validity", "98.5"], "between 0 and 1"),
        (["set", "drift_alpha", "nan"], "between 0 and 1"),
        (["set", "validity", "0.9"], "The settings are min_validity"),
    ],
)
def test_a_mistaken_decision_is_refused_and_stores_nothing(gated, command, words):
    done = invoke(*command, "--warehouse", gated[0])
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert query(gated[0], "select status from marts.build_status") == [{"status": "current"}]


def test_a_crash_of_the_checker_is_an_error_and_no_verdict():
    broken = pd.DataFrame({"run_key": [1], "subject": ["V"], "observed": ["not a number"]})
    inputs = GateInputs(runs=broken.iloc[:0], validity=broken, codes=broken, known_codes={}, min_validity=0.985)
    with pytest.raises(PrismError, match="crashed"):
        judge(inputs)
