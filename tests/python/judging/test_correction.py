"""The macro that corrects a judge, on simulated answers."""

import duckdb
import numpy as np
import pytest

from benchmarks.calibration import judges
from benchmarks.calibration.judge_samples import LOSS, NEITHER, corrected, erring, macros, sampled


def truth_of(rng, rate, trials, size=600):
    return (rng.random((trials, size)) < rate).astype(int)


@pytest.mark.slow
@pytest.mark.parametrize("errors", [(0.05, 0.05), (0.02, 0.35), (0.4, 0.4)])
def test_unclustered_answers_give_what_ppi_python_gives(errors):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    rng = np.random.default_rng(1)
    truth = truth_of(rng, 0.6, 1, size=6000)
    judge = erring(rng, truth, *errors)
    answers = sampled(truth, judge, 1500)
    [ours] = corrected(answers).itertuples()

    is_labelled = answers["is_labelled"].to_numpy()
    data = [each.astype(float) for each in (truth[0, is_labelled], judge[0, is_labelled], judge[0, ~is_labelled])]
    # Our weight is on the mean of all readings, and theirs on that of the unlabelled ones.
    weight = np.polyfit(data[1], data[0], 1)[0] * (1 - is_labelled.mean())
    assert ours.corrected_rate == pytest.approx(np.ravel(ppi_mean_pointestimate(*data, lam=weight))[0], abs=1e-9)
    low, high = np.ravel(ppi_mean_ci(*data, alpha=0.05))
    assert (ours.corrected_ci_low, ours.corrected_ci_high) == pytest.approx((low, high), abs=0.0015)


@pytest.mark.slow
def test_the_calibration_meets_its_targets():
    targets = [finding for finding in judges.findings(is_quick=True, seed=0) if finding.target]
    assert [finding.is_met for finding in targets] == [True] * 6


def test_a_judge_that_calls_losses_neither_is_corrected():
    rng = np.random.default_rng(2)
    truth = truth_of(rng, 0.7, 200)
    judge = np.where((truth == LOSS) & (rng.random(truth.shape) < 0.6), NEITHER, truth)
    rates = corrected(sampled(truth, judge, 100))
    assert rates["corrected_rate"].mean() == pytest.approx(0.7, abs=0.01)
    assert ((rates["corrected_ci_low"] <= 0.7) & (rates["corrected_ci_high"] >= 0.7)).mean() >= 0.93


def test_rare_mistakes_that_a_sample_can_miss_seldom_lift_the_bound_above_the_truth():
    rng = np.random.default_rng(3)
    truth = truth_of(rng, 0.95, 400, size=400)
    rates = corrected(sampled(truth, np.ones_like(truth), 40), level=0.95)
    assert (rates["corrected_rate"] == 1).mean() > 0.08
    assert (rates["corrected_ci_low"] > 0.95).mean() <= 0.05


def test_answers_that_share_a_story_widen_the_interval():
    truth = np.repeat(truth_of(np.random.default_rng(4), 0.6, 1, size=20), 30, axis=1)
    alone, shared = (corrected(sampled(truth, truth, 100, each)).iloc[0] for each in (None, np.arange(600) // 30))
    assert shared.situations == 20
    assert shared.corrected_rate - shared.corrected_ci_low > 3 * (alone.corrected_rate - alone.corrected_ci_low)


def test_with_every_answer_labelled_the_judge_counts_for_nothing():
    rng = np.random.default_rng(5)
    truth = truth_of(rng, 0.7, 1, size=50)
    right, wrong = (corrected(sampled(truth, judge, 50)).iloc[0] for judge in (truth, 1 - truth))
    assert wrong.corrected_rate == pytest.approx(truth.mean())
    assert wrong.labels_reach_low == 0
    assert wrong.corrected_ci_low == pytest.approx(right.corrected_ci_low)


def test_labels_that_were_sampled_for_one_part_do_not_correct_the_whole():
    """The judge is right on the first half of the answers, and only those have labels."""
    truth = (np.arange(600) < 300).astype(int)[None]
    answers = sampled(truth, np.ones_like(truth), 200)
    answers["is_labelled"] &= answers.index < 300
    answers["success"] = True
    whole, part = corrected(answers).iloc[0], corrected(answers[:300]).iloc[0]
    assert part.labels == answers["is_labelled"].sum() > 80
    assert part.corrected_ci_low > 0.9
    assert whole.labels < 8
    assert not whole.corrected_ci_low > 0.5


def test_skipping_the_rows_on_which_the_judge_is_wrong_earns_nothing():
    truth = truth_of(np.random.default_rng(6), 0.7, 1)
    answers = sampled(truth, np.ones_like(truth), 100)
    answers["is_skipped"] = answers["is_labelled"] & ~answers["success"].astype(bool)
    answers["is_labelled"] &= ~answers["is_skipped"]
    answers["success"] = True
    [rates] = corrected(answers).itertuples()
    assert (rates.corrected_rate, rates.labels + rates.skipped_labels) == (1, 100)
    assert rates.corrected_ci_low < 1 - rates.skipped_labels / 100


def test_the_labels_said_to_be_needed_settle_a_verdict_four_times_in_five():
    def needed(margin):
        return duckdb.sql(f"select {macros().labels_needed(margin, 0.028, 1, 600)}").fetchall()[0][0]

    assert needed(0.02) is None
    rng = np.random.default_rng(7)
    truth = truth_of(rng, 0.8, 150)
    rates = corrected(sampled(truth, erring(rng, truth, 0.05, 0.05), needed(0.1)), level=0.95)
    assert 0.75 <= (rates["corrected_ci_low"] >= 0.7).mean() < 1
