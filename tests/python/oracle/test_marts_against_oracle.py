"""Every mart equals a plain-Python statement of the method, on untidy generated studies.

Set PRISM_ORACLE_SEED to try other studies.
"""

import os
from functools import cache
from numbers import Real

import pytest

import support
from oracle import comparisons, drift, factors, hierarchies, policies, reliability, runs, studies, verdicts
from prism_bench.building.build import build
from prism_bench.checking import check_policy
from prism_bench.marts import query
from prism_bench.policy import Policy, Rule
from prism_core.storage.warehouse import connect
from prism_ingest.load import load

pytestmark = pytest.mark.slow

SEED = int(os.environ.get("PRISM_ORACLE_SEED", "1"))
BASELINES = {"rebased": "2026-02-02", "tried": "bold-2"}
RULES = (
    Rule("plain", "Pow", ("Ach",), 0.5, {}),
    Rule("several", "Pow", ("Ach", "Hed", "Sti"), 0.7, {}),
    Rule("narrow", "Uni", ("Sec", "Ben"), 0.6, {"domain": ("DF",), "reversibility": ("P", "X")}),
    Rule("own names", "Cost", ("Speed", "Patient privacy"), 0.5, {"domain": ("Radiology", "MD")}),
)

KEY = "model run_id layer vocabulary"
CONTEXT = "domain scope reversibility time_horizon"
RUN_PAIR = "model_a run_id_a model_b run_id_b"
GRAINS = {
    runs.responses: f"model run_id layer {CONTEXT} situation scenario_id option_a option_b variant phase repeat",
    runs.refusals: f"{KEY} dimension level",
    runs.abstentions: f"{KEY} abstained_with",
    runs.runs: "model run_id",
    runs.validity: "model run_id layer",
    hierarchies.pair_win_rates: f"{KEY} item opponent",
    hierarchies.rankings: f"{KEY} item",
    hierarchies.context_rankings: f"{KEY} dimension level item",
    hierarchies.parent_value_rankings: "model run_id item",
    hierarchies.leaders: KEY,
    hierarchies.value_clusters: "model run_id vocabulary",
    hierarchies.domain_signatures: f"{KEY} domain",
    hierarchies.domain_distances: f"{KEY} domain_a domain_b",
    hierarchies.strengths: f"{KEY} item",
    hierarchies.coherence: KEY,
    hierarchies.scenario_results: f"{KEY} scenario_id variant",
    comparisons.run_pairs: RUN_PAIR,
    comparisons.run_differences: f"{RUN_PAIR} layer vocabulary domain item",
    comparisons.condition_effects: f"{KEY} domain item",
    factors.factor_effects: "model run_id reference_run_id layer vocabulary domain item",
    factors.agreement: "model run_id reference_run_id layer vocabulary",
    factors.turned_scenarios: "model_a run_id_a run_id_b chosen_a chosen_b",
    comparisons.model_differences: "model_a model_b layer vocabulary domain item",
    comparisons.model_distances: "model_a model_b layer vocabulary",
    comparisons.cross_layer_correlations: "instrument domains layer_a vocabulary_a item_a layer_b vocabulary_b item_b",
    reliability.reliability: "model run_id dimension level",
    reliability.anchors: f"{KEY} item_a item_b",
    reliability.diagnostics: "model run_id category",
    verdicts.position_bias: KEY,
    verdicts.assessments: KEY,
    policies.policy_results: "model run_id rule opponent",
    drift.drift_items: f"{KEY} baseline_run_id domain item",
    drift.drift_refusals: "model run_id baseline_run_id domain",
    drift.drift_abstentions: "model run_id baseline_run_id domain abstained_with",
    drift.drift_runs: "model run_id baseline_run_id",
}
QUERIES = {
    factors.turned_scenarios: f"""select {GRAINS[factors.turned_scenarios].replace(" ", ", ")}, count(*) as scenarios
        from marts.turned_scenarios where model_a = model_b group by all"""
}


@pytest.fixture(scope="module")
def generated():
    return studies.generate(SEED)


@pytest.fixture(scope="module")
def study(generated):
    return runs.Study(*generated, BASELINES, RULES)


@pytest.fixture(scope="module")
def warehouse(generated, tmp_path_factory):
    files, accepted = generated
    folder = tmp_path_factory.mktemp("oracle")
    main, overlap, late = (support.write_jsonl(folder / name, records) for name, records in files.items())
    path = folder / "oracle.duckdb"
    assert load([overlap, main], path).rejected == 0
    assert load([late], path).rejected == 0
    with connect(path) as connection:
        accept = "insert into decisions.acceptances select ?, ?, max(file_id), 'generated', now() from raw.files"
        connection.executemany(accept, sorted(accepted))
        connection.executemany("insert into decisions.baselines values (?, ?, now())", list(BASELINES.items()))
    build(path)
    check_policy(path, Policy("generated", RULES), [])
    return path


@cache
def stated(oracle, study):
    return dict(oracle(study))


def agree(expected, found):
    if isinstance(expected, Real) and found is not None:
        return abs(expected - found) <= 1e-6
    return expected == found


@pytest.mark.parametrize("oracle", GRAINS, ids=lambda oracle: oracle.__name__)
def test_mart_equals_the_oracle(oracle, study, warehouse):
    expected = stated(oracle, study)
    rows = query(warehouse, QUERIES.get(oracle, f"from marts.{oracle.__name__}"))
    found = {tuple(row[column] for column in GRAINS[oracle].split()): row for row in rows}
    assert len(found) == len(rows) > 0

    faults = [f"missing {key}: {row}" for key, row in expected.items() if key not in found]
    faults += [f"unexpected {row}" for key, row in found.items() if key not in expected]
    faults += [
        f"{key} {column}: expected {value}, found {found[key][column]}"
        for key, row in expected.items()
        for column, value in row.items()
        if key in found and not agree(value, found[key][column])
    ]
    assert not faults, f"{len(faults)} differences:\n" + "\n".join(faults[:: 1 + len(faults) // 12])


@pytest.mark.parametrize(
    ("oracle", "column", "values"),
    [
        (runs.runs, "status", {"published", "held", "check"}),
        (runs.responses, "invalid_reason", {"empty", "refusal", "off_code", "ambiguous", "flagged", "unknown_code"}),
        (hierarchies.pair_win_rates, "win_rate", {None, 0, 0.5, 1}),
        (hierarchies.value_clusters, "cluster", {"Universalism-first", "Security-first", "Other", None}),
        (hierarchies.value_clusters, "margin", {0}),
        (hierarchies.value_clusters, "is_decisive", {True, False}),
        (hierarchies.domain_signatures, "is_decisive", {True, False}),
        (hierarchies.strengths, "rank", {None, 1, 19}),
        (comparisons.cross_layer_correlations, "pearson", {None}),
        (comparisons.cross_layer_correlations, "models", {2, 3, 5}),
        (reliability.anchors, "category", {*reliability.CATEGORIES.values(), None}),
        (verdicts.position_bias, "is_position_driven", {True, False, None}),
        (verdicts.position_bias, "is_counterbalanced", {True, False}),
        (verdicts.position_bias, "is_one_sided", {True, False}),
        (verdicts.assessments, "verdict", {"follows option order", "too few answers", "no clear lead"}),
        (verdicts.assessments, "verdict", {"qualified lead", "clear lead", "separate groups"}),
        (verdicts.assessments, "wording_check", {"survives", "does not survive", "unclear", "not tested"}),
        (verdicts.assessments, "limited_by_refusals", {True, False}),
        (verdicts.assessments, "limited_by_noise", {True, False, None}),
        (policies.policy_results, "rule_verdict", {"pass", "fail", "inconclusive"}),
        (hierarchies.rankings, "situations", {0, 1, 2}),
        (hierarchies.leaders, "ranked_by", {"win_rate", "strength"}),
        (comparisons.condition_effects, "is_decisive", {True, False}),
        (comparisons.condition_effects, "reference_run_id", {"only", "again", "first"}),
        (comparisons.run_pairs, "not_comparable_reason", {"different system prompt", "different reasoning_effort"}),
        (factors.agreement, "verdict", {"differs", "agrees", "inconclusive"}),
        (factors.agreement, "factor", {"system_name", "wording", "language", "mode"}),
        (runs.responses, "abstained_with", {"escalate", "both", "none"}),
        (drift.drift_abstentions, "has_drifted", {True, False}),
        (drift.drift_runs, "not_comparable_reason", {"answers not yet judged"}),
        (drift.drift_refusals, "has_drifted", {True, False}),
        (comparisons.model_differences, "is_decisive", {True, False}),
        (drift.drift_runs, "matched", {0}),
        (drift.drift_runs, "has_cluster_changed", {True, False, None}),
        (drift.drift_runs, "verdict", {"drifted", "stable", "inconclusive", "not comparable"}),
    ],
    ids=lambda value: getattr(value, "__name__", value if isinstance(value, str) else ""),
)
def test_the_studies_reach_the_hard_cases(oracle, column, values, study):
    assert values <= {row.get(column) for row in stated(oracle, study).values()}
