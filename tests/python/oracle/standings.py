"""The fair order of a ranking's items, and the test of its leader against each. Strengths come from choix."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import choix
import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from oracle.measures import outcomes, ranking
from oracle.records import grouped
from oracle.situations import PairedTest

CLEAR_LEAD = 0.03


def fitted_by_group(wins, groups):
    strengths = np.zeros(len(wins))
    for group in set(groups):
        is_member = groups == group
        fitted = choix.ilsr_pairwise_dense(wins[np.ix_(is_member, is_member)], tol=1e-12, max_iter=5000)
        strengths[is_member] = fitted - fitted.mean()
    return strengths


class BradleyTerry:
    """The fit to each group of items that comparisons link, with half a win to each side of each pair.

    Where that puts an item below one that it beat, with no chain of wins leading back, such pairs share one half win.
    """

    def __init__(self, choices):
        self._choices = choices
        self.items = sorted({item for each in choices for item in each.shown})
        real = np.zeros((len(self.items), len(self.items)))
        for (pair, chosen), count in Counter((each.pair, each.chosen) for each in choices).items():
            real[self.items.index(chosen), self.items.index(pair[pair[0] == chosen])] += count
        sets, groups = connected_components(real, directed=False)
        self.is_connected, self.group_of = sets == 1, dict(zip(self.items, groups, strict=True))
        _, circles = connected_components(real, connection="strong")
        is_one_way = (real > 0) & (circles[:, None] != circles[None, :])

        wins = real + 0.5 * (real + real.T > 0)
        fitted = fitted_by_group(wins, groups)
        if any(fitted[winner] < fitted[loser] + 1e-6 for winner, loser in np.argwhere(is_one_way)):
            wins = np.where(is_one_way | is_one_way.T, real + 0.5 / is_one_way.sum(), wins)
            fitted = fitted_by_group(wins, groups)
        self.strengths = dict(zip(self.items, fitted, strict=True))
        chance = expit(fitted[:, None] - fitted[None, :])
        weights = (wins + wins.T) * chance * chance.T
        self._covariance = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rcond=1e-10, hermitian=True)
        self.errors = dict(zip(self.items, np.sqrt(np.diag(self._covariance)), strict=True))

    def test(self, item, rival):
        """The sandwich estimate. Each strength fitted beyond the two compared costs one situation."""
        contrast = self._contrast(item, rival)
        scores = [
            sum(map(self._score, group)) for group in grouped(self._choices, lambda each: each.situation).values()
        ]
        free = max(len(scores) - (len(self.items) - 2), 1)
        squares = sum((contrast @ self._covariance @ score) ** 2 for score in scores)
        difference = self.strengths[item] - self.strengths[rival]
        return PairedTest(
            difference, free, squares * len(scores) / max(free - 1, 1), contrast @ self._covariance @ contrast
        )

    def _contrast(self, item, rival):
        return np.array([(each == item) - (each == rival) for each in self.items])

    def _score(self, choice):
        loser = choice.pair[choice.pair[0] == choice.chosen]
        return self._contrast(choice.chosen, loser) * expit(self.strengths[loser] - self.strengths[choice.chosen])


class Standings:
    """Main prompts of one run and vocabulary, overall or in one domain."""

    def __init__(self, main):
        self.choices = [each for each in main if each.chosen]
        self.rates = ranking(main)
        asked = Counter(each.pair for each in main)
        fewest, most = min(asked[pair] for pair in combinations(sorted(self.rates), 2)), max(asked.values())
        self.is_even = fewest > 0 and most - fewest <= max(1, most / 4)
        self.ranked_by = "win_rate" if self.is_even else "strength"

    @cached_property
    def fit(self):
        return BradleyTerry(self.choices) if self.choices else None

    @cached_property
    def ranks(self):
        """Each item that has a score, best first and ties alphabetically, with its fair rank in its group."""
        if self.is_even or not self.choices:
            scores = {item: row["win_rate"] for item, row in self.rates.items() if row["comparisons"]}
        else:
            scores = self.fit.strengths
        group = self.fit.group_of if self.choices else {}
        ranks = {
            item: 1 + sum(scores[other] > score + 1e-7 for other in scores if group[other] == group[item])
            for item, score in scores.items()
        }
        return dict(sorted(ranks.items(), key=lambda entry: entry[::-1]))

    @property
    def has_top(self):
        """Items in separate groups never met, so none of them is first."""
        return bool(self.choices) and self.fit.is_connected

    @property
    def order(self):
        return list(self.ranks)

    @property
    def margin(self):
        top, second = (Fraction(self.rates[item]["wins"], self.rates[item]["comparisons"]) for item in self.order[:2])
        return top - second

    def test(self, rival):
        top = self.order[0]
        if not self.is_even:
            return self.fit.test(top, rival)
        rows = (self.rates[top], self.rates[rival])
        binomial = sum(row["win_rate"] * (1 - row["win_rate"]) / row["comparisons"] for row in rows)
        return PairedTest.of_rates(outcomes(top, self.choices), outcomes(rival, self.choices), binomial)

    @cached_property
    def has_clear_lead(self):
        return self.has_top and self.test(self.order[1]).p_value < CLEAR_LEAD

    @property
    def has_enough_answers(self):
        return self.has_clear_lead or (len(self.choices) >= 30 and len({each.situation for each in self.choices}) >= 5)
