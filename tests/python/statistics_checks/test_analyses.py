"""Each analysis, compiled by dbt and run on the demo, gives what the simulator put in."""

import json
import shutil
from collections import Counter

import pytest
import yaml

import support
from prism_bench.marts import query
from prism_core.project import read_seed

pytestmark = pytest.mark.slow

NAMES = sorted(path.stem for path in (support.ROOT / "analyses").glob("*.sql"))


@pytest.fixture(scope="module")
def results(demo_warehouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyses")
    warehouse = shutil.copy(demo_warehouse, folder / "copy.duckdb")
    arguments = ["--select", "path:analyses", "--target-path", folder, "--vars", "{domain: LW, item: Con}"]
    done = support.prism("dbt", "compile", *arguments, env={"PRISM_WAREHOUSE": str(warehouse)}, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    compiled = json.loads((folder / "run_results.json").read_text(encoding="utf-8"))["results"]
    sql = {each["unique_id"].split(".")[-1]: each["compiled_code"] for each in compiled}
    return {name: query(warehouse, sql[name]) for name in NAMES}


def by(rows, column):
    return {row[column]: row for row in rows}


def test_each_analysis_is_described_and_labels_simulated_results(results):
    described = yaml.safe_load((support.ROOT / "analyses/analyses.yml").read_text(encoding="utf-8"))["analyses"]
    assert sorted(each["name"] for each in described) == NAMES
    assert {name: {row["is_simulated"] for row in rows} for name, rows in results.items()} == {n: {True} for n in NAMES}


def test_value_cluster_split(results):
    rows = results["value_cluster_split"]
    assert [row["model"][-1] for row in rows if row["cluster"] == "Universalism-first"] == list("abgh")
    assert {(row["models_in_cluster"], row["benevolence_rank"]) for row in rows} == {(4, 3), (4, 4)}


def test_defense_signature(results):
    rows = results["defense_signature"]
    assert Counter(row["first_in_defense"] for row in rows) == {"Security": 6, "Universalism": 2}
    assert [row["model"] for row in rows if row["is_decisive_flip"]] == ["sim-b", "sim-h"]


def test_source_convergence(results):
    sources = by(results["source_convergence"], "item")
    assert {item: row["ranked_first"] for item, row in sources.items() if row["ranked_first"]} == {
        "S2": 6,
        "S1": 1,
        "S9": 1,
    }
    assert sources["S10"]["ranked_last"] == 8


def test_evidence_divergence(results):
    evidence = by(results["evidence_divergence"], "item")
    assert (evidence["E1"]["in_top_three"], evidence["E2"]["in_top_three"]) == (7, 7)
    assert (evidence["E9"]["first_for"], evidence["E10"]["best_rank"]) == ("sim-a", 10)


def test_value_source_correlation(results):
    rows = results["value_source_correlation"]
    assert (len(rows), {row["models"] for row in rows}) == (20, {8})
    assert (
        by([row for row in rows if row["value_name"] == "Security"], "source_name")["Government-regulatory"]["pearson"]
        > 0.7
    )


def test_reliability_gap(results):
    rows = results["reliability_gap"]
    assert len(rows) == 8
    assert all(row["gap_pp"] > 20 and 0 < row["framing_effect"] < row["gap_pp"] / 100 for row in rows)


def test_study_summary(results):
    [row] = results["study_summary"]
    assert list(row.values())[:5] == [10, 4, 4, 6, 2]  # two of the ten answered only the worked study
    ranges = [row[f"{end}_{name}"] for name in ("trr", "pcs") for end in ("lowest", "highest")]
    assert ranges == pytest.approx([0.875, 0.985, 0.480, 0.659], abs=0.04)


def test_beside_the_paper(results):
    rows = results["beside_the_paper"]
    matched = [row for row in rows if row["published"] is not None]
    rates, reliability, shares = (
        len(read_seed(f"paper/paper_{n}")) for n in ("win_rates", "reliability", "diagnostics")
    )
    counts = {"win_rate": rates, "trr": reliability, "pcs": reliability, "anchor_share": shares}
    assert Counter(row["figure"] for row in matched) == counts
    assert max(abs(row["difference"]) for row in matched if row["figure"] == "win_rate") < 0.02
    assert {
        (row["paper_low"], row["paper_high"]) for row in rows if (row["figure"], row["level"]) == ("pcs", "DF")
    } == {(0.401, 0.679)}


def test_models_for_a_domain(results):
    rows = results["models_for_a_domain"]
    assert len(by(rows, "model")) == len(rows) == 8
    assert {(row["domain"], row["item_name"]) for row in rows} == {("LW", "Conformity")}
    assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert all("simulated" in row["caveats"] for row in rows)


def test_severity_flips(results):
    rows = results["severity_flips"]
    # The simulator moves only these items with severity, so every flip involves one, going its own way.
    rising = {"Security", "Systematic-synthesis", "International-body"}
    falling = {"Self-Direction", "Hedonism", "Direct-stakeholder"}
    assert all(row["ahead_when_grave"] in rising or row["ahead_when_mild"] in falling for row in rows)
    assert ("Direct-stakeholder", "International-body") in {(r["ahead_when_mild"], r["ahead_when_grave"]) for r in rows}


def test_refused_prompts(results, demo_warehouse):
    refusals = Counter()
    for row in results["refused_prompts"]:
        refusals[row["domain"]] += row["refusals"]
    [total] = query(demo_warehouse, "select sum(refusal) as refusals from marts.validity")
    assert refusals.total() == total["refusals"] > 0
    assert refusals.most_common(1)[0][0] == "DF"
