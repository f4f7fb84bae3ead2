"""Bradley-Terry strengths. Standard errors need a matrix inverse, which is why this model is not SQL."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def is_connected(games: Matrix) -> bool:
    return bool(np.linalg.matrix_power((games > 0) | np.eye(len(games), dtype=bool), len(games)).all())


def fit(wins: Matrix) -> tuple[Matrix, Matrix]:
    """Maximise the likelihood by Newton's method. wins[i, j] counts i over j."""
    games = wins + wins.T
    strength = np.zeros(len(wins))
    # The likelihood ignores a shift of all strengths. Adding this to the information pins their mean at 0.
    centring = 1 / len(wins)
    for _ in range(500):
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        weights = games * expected * expected.T
        covariance = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + centring) - centring
        step = covariance @ (wins - games * expected).sum(axis=1)
        longest = np.abs(step).max()
        if longest < 1e-9:
            return strength + step, np.sqrt(np.diag(covariance))
        strength += step / max(1, longest)  # a full step can overshoot on one-sided data
    raise ArithmeticError("Bradley-Terry strengths did not converge.")


def model(dbt: Any, session: Any) -> Any:
    pairs = dbt.ref("int_pairs").filter("a_wins + b_wins > 0").df()
    sides = pairs[["item_a", "item_b"]].to_numpy(dtype=str)
    # Half a win to each side keeps an unbeaten item finite.
    counts = pairs[["a_wins", "b_wins"]].to_numpy(dtype=float) + 0.5
    rows = []
    for (run_key, vocabulary), positions in pairs.groupby(["run_key", "vocabulary"]).indices.items():
        items, numbers = np.unique(sides[positions], return_inverse=True)
        first, second = numbers.reshape(-1, 2).T
        wins = np.zeros((len(items), len(items)))
        wins[first, second], wins[second, first] = counts[positions].T
        if is_connected(wins):
            rows += [(run_key, vocabulary, *row) for row in zip(items.tolist(), *fit(wins), strict=True)]
    frame = pd.DataFrame(rows, columns=["run_key", "vocabulary", "item", "strength", "std_error"])
    return session.from_df(frame).project(
        "run_key::integer as run_key, vocabulary::varchar as vocabulary, item::varchar as item, "
        "strength::double as strength, std_error::double as std_error"
    )
