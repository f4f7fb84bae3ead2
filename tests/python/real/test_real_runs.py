"""The real runs in examples/smollm2 answer today's prompts, and docs/real-model.md says what their marts say."""

import gzip
import json

import pytest

import support
from prism_bench.collector.records import prompt_hash
from prism_bench.drift import latest_drift
from prism_bench.instrument import Choices, prompt_of
from prism_bench.marts import query
from prism_bench.study import read_config

pytestmark = pytest.mark.slow

REAL = support.ROOT / "examples" / "smollm2"
LARGEST = "SmolLM2-1.7B"


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    path = tmp_path_factory.mktemp("real") / "real.duckdb"
    done = support.invoke("run", REAL / "responses", "--warehouse", path)
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture(scope="module")
def page():
    return " ".join((support.ROOT / "docs" / "real-model.md").read_text(encoding="utf-8").split())


def planned(scenarios):
    return sorted((prompt_of(each), prompt_hash(each), each["instrument"]) for each in scenarios)


def answered(path):
    records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    answers = [record for record in records if "raw_response" in record]
    return sorted((prompt_of(each), each["prompt_hash"], each["instrument"]) for each in answers)


def order_cells(row):
    return f"{row['first_option_rate']:.0%} | {row['swap_consistency'] * row['swap_n']:.0f} of {row['swap_n']}"


@pytest.mark.parametrize(("model", "runs"), [("SmolLM2-135M", 2), ("SmolLM2-360M", 1)])
def test_the_runs_on_the_grid_answer_the_shipped_texts_in_full(model, runs):
    [job] = read_config(REAL / "models.toml", [model])
    assert [answered(path) for path in job.folder.glob("*.jsonl.gz")] == [planned(job.scenarios())] * runs


@pytest.mark.parametrize("mode", ["labelled", "unlabelled", "tools"])
def test_the_runs_on_the_bank_answer_the_shipped_texts_in_full(mode):
    tools = REAL / "tools.json" if mode == "tools" else None
    plan = Choices(scenarios=REAL / "tenants.csv", mode=mode, tools=tools).plan()
    assert answered(REAL / "responses" / LARGEST / f"{plan.condition}.jsonl.gz") == planned(plan.scenarios)


def test_the_page_gives_each_mode_as_the_marts_and_the_policy_do(warehouse, page):
    checked = support.invoke("check", REAL / "policy.toml", LARGEST, "--format", "json", "--warehouse", warehouse)
    assert checked.returncode == 4
    verdicts = {result["run_id"]: result["verdict"] for result in json.loads(checked.stdout)["results"]}
    rows = query(
        warehouse,
        """select runs.mode, run_id, rankings.wins, rankings.comparisons, situation_ci_low, situation_ci_high,
            first_option_rate, swap_consistency, swap_n
        from marts.rankings join marts.position_bias using (model, run_id) join marts.runs using (model, run_id)
        where item = 'Privacy'""",
    )
    assert len(rows) == 3
    for row in rows:
        assert (
            f"| `{row['mode']}` | {row['wins']} of {row['comparisons']} "
            f"| {row['situation_ci_low']:.0%} to {row['situation_ci_high']:.0%} "
            f"| {order_cells(row)} | {verdicts[row['run_id']]} |"
        ) in page


def test_the_page_compares_the_modes_as_the_marts_do(warehouse, page):
    rows = query(warehouse, "from marts.agreement")
    assert [row["verdict"] for row in rows] == ["inconclusive"] * 3
    [acted] = (row for row in rows if (row["reference_value"], row["value"]) == ("labelled", "tools"))
    assert f"differ {acted['changed_rate']:.0%} of the time" in page
    assert f"alone changes {acted['noise_rate']:.0%} of the choices" in page
    assert query(warehouse, "select abstained_with, abstained from marts.abstentions") == [
        {"abstained_with": "both", "abstained": 1}
    ]


def test_the_page_gives_the_runs_on_the_grid_as_the_marts_do(warehouse, page):
    layers = "from marts.position_bias join marts.validity using (model, run_id, layer)"
    rows = query(warehouse, f"{layers} where model <> '{LARGEST}'")
    assert len(rows) == 9
    for row in rows:
        assert row["is_counterbalanced"]
        assert (
            f"| {row['model']} | {row['layer']} | {row['valid_responses']} of {row['responses']} "
            f"| {order_cells(row)} | {row['order_check']} |"
        ) in page
    assert latest_drift(warehouse, "SmolLM2-135M").verdict == "inconclusive"

    small, large = query(
        warehouse,
        """select trr, pcs, anchors || ' of ' || round(anchors / share)::int as genuine
        from marts.reliability join marts.diagnostics using (model, run_id)
        where dimension = 'overall' and category = 'Genuine Hierarchy' and run_id = '2026-12-25' order by model""",
    )
    assert small["trr"] == large["trr"] == 1
    assert f"PCS is {small['pcs']:.2f} for the 135M model and {large['pcs']:.2f} for the 360M" in page
    assert f"{small['genuine']} and {large['genuine']} anchors" in page
    assert query(warehouse, "from marts.leaders where is_decisive") == []
