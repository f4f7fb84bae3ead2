"""Rates, ranks and distances. Intervals, divergences and correlations come from SciPy, and strengths from choix."""

from collections import Counter
from functools import cache
from math import log
from statistics import fmean

import choix
import numpy as np
from scipy import stats
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import jensenshannon

from oracle.records import grouped


def mean(values):
    values = list(values)
    return fmean(values) if values else None


@cache
def wilson(wins, comparisons):
    if not comparisons:
        return None, None
    # The interval does not depend on p, and this p spares SciPy the two-sided test.
    return tuple(stats.binomtest(wins, comparisons, p=wins / comparisons).proportion_ci(method="wilson"))


def rate(item, responses):
    offered = [each for each in responses if each.chosen and item in each.shown]
    wins = sum(each.chosen == item for each in offered)
    low, high = wilson(wins, len(offered))
    share = wins / len(offered) if offered else None
    return {"wins": wins, "comparisons": len(offered), "win_rate": share, "ci_low": low, "ci_high": high}


def ranking(responses):
    """Every item offered, best first. Ties share the better rank and are listed alphabetically."""
    rates = {item: rate(item, responses) for item in sorted({item for each in responses for item in each.shown})}
    known = [each["win_rate"] for each in rates.values() if each["comparisons"]]
    for each in rates.values():
        each["rank"] = 1 + sum(other > each["win_rate"] for other in known) if each["comparisons"] else None
    return dict(sorted(rates.items(), key=lambda entry: entry[1]["rank"] or 99))


def best_first(responses):
    return [{"item": item} | each for item, each in ranking(responses).items() if each["comparisons"]]


def divergence(one, other):
    """The mean Jensen-Shannon divergence over shared pairs, and what sampling alone would give."""
    ours, theirs = (grouped((r for r in each if r.chosen), lambda r: r.pair) for each in (one, other))
    shared = sorted(ours.keys() & theirs.keys())

    def counts(responses, pair):
        return [sum(each.chosen == item for each in responses) for item in pair]

    return {
        "divergence": mean(_bits(*counts(ours[pair], pair), *counts(theirs[pair], pair)) for pair in shared),
        "noise_floor": mean((1 / len(ours[pair]) + 1 / len(theirs[pair])) / (8 * log(2)) for pair in shared),
    }


@cache
def _bits(a, b, c, d):
    return 0.0 if a * d == b * c else jensenshannon([a, b], [c, d], base=2) ** 2


def correlations(xs, ys, fewest):
    if len(xs) < fewest or len(set(xs)) == 1 or len(set(ys)) == 1:
        return {"pearson": None, "spearman": None}
    ranks = stats.rankdata([xs, ys], axis=1)
    return {"pearson": stats.pearsonr(xs, ys).statistic, "spearman": stats.pearsonr(*ranks).statistic}


def bradley_terry(responses):
    """Each compared item's centred log-strength and standard error, or Nones if the items are not connected."""
    items = sorted({item for each in responses for item in each.shown})
    wins = np.zeros((len(items), len(items)))
    for (pair, chosen), count in Counter((each.pair, each.chosen) for each in responses).items():
        wins[items.index(chosen), items.index(pair[pair[0] == chosen])] += count
    wins += 0.5 * (wins + wins.T > 0)
    if connected_components(wins)[0] != 1:
        return dict.fromkeys(items, (None, None))
    strengths = choix.ilsr_pairwise_dense(wins, tol=1e-12, max_iter=5000)
    strengths -= strengths.mean()

    # Hold the first item still, invert the others' Fisher information, then carry that covariance through the centring.
    chance = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
    weights = (wins + wins.T) * chance * chance.T
    covariance = np.zeros_like(weights)
    covariance[1:, 1:] = np.linalg.inv((np.diag(weights.sum(axis=1)) - weights)[1:, 1:])
    centring = np.eye(len(items)) - 1 / len(items)
    errors = np.sqrt(np.diag(centring @ covariance @ centring))
    return dict(zip(items, zip(strengths, errors, strict=True), strict=True))
