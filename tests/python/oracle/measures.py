"""Rates, ranks and distances. Intervals, divergences and correlations come from SciPy."""

from functools import cache
from math import log
from statistics import fmean

from scipy import stats
from scipy.spatial.distance import jensenshannon

from oracle.records import grouped
from oracle.situations import situation_interval


def mean(values):
    values = list(values)
    return fmean(values) if values else None


@cache
def wilson(wins, comparisons, confidence=0.95):
    if not comparisons:
        return None, None
    # The interval does not depend on p, and this p spares SciPy the two-sided test.
    return tuple(stats.binomtest(wins, comparisons, p=wins / comparisons).proportion_ci(confidence, method="wilson"))


def outcomes(item, responses):
    """The situation of each of the item's comparisons, and whether it won."""
    return [(each.situation, each.chosen == item) for each in responses if each.chosen and item in each.shown]


def rate(item, responses):
    observed = outcomes(item, responses)
    wins = sum(has_won for _, has_won in observed)
    low, high = wilson(wins, len(observed))
    row = {"wins": wins, "comparisons": len(observed), "win_rate": wins / len(observed) if observed else None}
    return row | {"ci_low": low, "ci_high": high} | situation_interval(observed)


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
