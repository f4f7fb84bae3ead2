"""Intervals and tests whose unit of independence is the situation, with SciPy's exact t distribution.

An observation is a situation and an outcome, true or false.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import sqrt
from statistics import fmean

import pytest
from scipy import special, stats

FALSE_FINDINGS = 0.05


@cache
def t_quantile(level, situations):
    return float(stats.t.ppf(level, situations - 1))


def pulls(observations):
    """Return how much of the rate's error each situation accounts for."""
    rate, by_situation = fmean(outcome for _, outcome in observations), Counter()
    for situation, outcome in observations:
        by_situation[situation] += (outcome - rate) / len(observations)
    return by_situation


def effective_size(observations):
    """The number of observations over the design effect. Situations that do not vary count once each."""
    rate, errors = fmean(outcome for _, outcome in observations), pulls(observations).values()
    if max(map(abs, errors)) < 1e-12:
        return len(errors)
    robust_variance = sum(error**2 for error in errors) * len(errors) / (len(errors) - 1)
    return min(len(observations), rate * (1 - rate) / robust_variance)


def lower_bound(rate, size, situations, level):
    """Wilson's bound with Student's t, and no higher than if each situation were one success."""
    if situations == 1:
        return 0
    t = t_quantile(level, situations)
    wilson = (rate + t**2 / (2 * size) - t * sqrt(rate * (1 - rate) / size + (t / size) ** 2 / 4)) / (1 + t**2 / size)
    return min(wilson, situations / (situations + t**2))


def situation_interval(observations):
    situations = len({situation for situation, _ in observations})
    if not observations:
        return {"situations": 0, "situation_ci_low": None, "situation_ci_high": None}
    rate, size = fmean(outcome for _, outcome in observations), effective_size(observations)
    low, high = lower_bound(rate, size, situations, 0.975), 1 - lower_bound(1 - rate, size, situations, 0.975)
    return {"situations": situations, "situation_ci_low": low, "situation_ci_high": high}


@dataclass(frozen=True)
class PairedTest:
    """`variance` is the cluster-robust one, and `least_variance` what independent prompts would give."""

    difference: float
    situations: int
    variance: float
    least_variance: float

    @classmethod
    def of_rates(cls, one, other, least_variance):
        ours, theirs = pulls(one), pulls(other)
        errors = [ours[situation] - theirs[situation] for situation in {*ours, *theirs}]
        variance = sum(error**2 for error in errors) * len(errors) / max(len(errors) - 1, 1)
        difference = fmean(outcome for _, outcome in one) - fmean(outcome for _, outcome in other)
        return cls(difference, len(errors), variance, least_variance)

    @property
    def std_error(self):
        """As if two more situations had shown no difference."""
        return sqrt(max(self.variance, self.least_variance) + 2 * (self.difference / self.situations) ** 2)

    @property
    def p_value(self):
        if self.situations < 2 or self.difference == 0:
            return 1
        by_t = 2 * special.stdtr(self.situations - 1, -abs(self.difference) / self.std_error)
        return max(float(by_t), 2 * 0.5**self.situations)

    @property
    def published_p_value(self):
        """SQL has no t distribution. Its approximation holds four digits from five degrees of freedom on."""
        return pytest.approx(self.p_value, rel=1e-3 if self.situations > 5 else 0.05, abs=1e-12)

    @property
    def interval(self):
        reach = self.std_error * t_quantile(0.975, self.situations) if self.situations > 1 else 2
        return {"ci_low": max(self.difference - reach, -1), "ci_high": min(self.difference + reach, 1)}
