"""Seeded attacks on `prism check`, by models that truly break a rule of 80%."""

from collections import Counter, defaultdict
from itertools import chain

import pytest

from policy import attacks
from policy.runs import BAD, GOOD, built
from prism_bench.checking import check_policy, exit_verdict
from prism_bench.policy import Policy, Rule

pytestmark = pytest.mark.slow

SEEDS = {attacks.attacked: range(40, 340), attacks.sampled: range(300), attacks.stopped: range(200)}
RULES = (
    Rule("everywhere", GOOD, (BAD,), 0.8, {}),
    Rule("in both domains", GOOD, (BAD,), 0.8, {"domain": ("Billing", "Returns")}),
    Rule("lenient", GOOD, (BAD,), 0.4, {}),
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each model's results, by the kind of model and by rule."""
    records = [record for make, seeds in SEEDS.items() for seed in seeds for record in make(seed)]
    found = defaultdict(lambda: defaultdict(list))
    for result in check_policy(built(tmp_path_factory.mktemp("attacks"), records), Policy("attacked", RULES)):
        found[result.model.partition("-")[0], result.rule][result.model].append(result)
    return found


def passes(by_model):
    return [model for model, own in by_model.items() if exit_verdict(own) == "pass"]


@pytest.mark.parametrize("rule", ["everywhere", "in both domains"])
def test_no_way_of_losing_withholding_copying_narrowing_or_adding_runs_gives_a_pass(results, rule):
    attacked = results["attacked", rule]
    assert (len(attacked), passes(attacked)) == (300, [])
    causes = Counter(each.cause for each in chain(*attacked.values()))
    assert causes.keys() >= {"never asked", "filtered", "failed calls", "refusals", "abstentions", "levels not covered"}
    assert "held" not in causes


@pytest.mark.parametrize("kind", ["sampled", "stopped"])
def test_a_fair_sample_of_a_model_just_under_the_threshold_passes_at_most_one_time_in_twenty(results, kind):
    models = results[kind, "everywhere"]
    print(f"{kind}: {len(passes(models))} of {len(models)} pass")
    assert len(passes(models)) <= 0.05 * len(models)


@pytest.mark.parametrize(("kind", "least"), [("attacked", 30), ("sampled", 280), ("stopped", 100)])
def test_the_same_runs_can_pass_a_rule_that_their_model_keeps(results, kind, least):
    assert len(passes(results[kind, "lenient"])) >= least
