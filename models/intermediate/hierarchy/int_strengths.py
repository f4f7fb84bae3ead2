"""Bradley-Terry strengths. Standard errors need a matrix inverse, which is why this model is not SQL.

Fits with as many items are stacked and solved together: `wins[fit, i, j]` counts i over j.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Stack = NDArray[np.float64]


def are_connected(wins: Stack) -> Any:
    size = wins.shape[1]
    return np.linalg.matrix_power((wins > 0) | np.eye(size, dtype=bool), size).all(axis=(1, 2))


def fit(wins: Stack) -> tuple[Stack, Stack]:
    """Maximise each likelihood by Newton's method, and return the strengths and their standard errors."""
    fits, size, _ = wins.shape
    games = wins + wins.swapaxes(1, 2)
    strength, variance = np.zeros((2, fits, size))
    # The likelihood ignores a shift of all strengths. Adding this to the information pins their mean at 0.
    centring = 1 / size
    moving = np.arange(fits)  # a fit stops by itself, so that its result never depends on the others
    for _ in range(500):
        expected = 1 / (1 + np.exp(strength[moving, None, :] - strength[moving, :, None]))
        weights = games[moving] * expected * expected.swapaxes(1, 2)
        covariance = np.linalg.inv(np.eye(size) * weights.sum(axis=2, keepdims=True) - weights + centring) - centring
        step = (covariance @ (wins[moving] - games[moving] * expected).sum(axis=2, keepdims=True))[..., 0]
        longest = np.abs(step).max(axis=1)
        strength[moving] += step / np.maximum(1, longest)[:, None]  # a full step can overshoot on one-sided data
        variance[moving] = np.diagonal(covariance, axis1=1, axis2=2)
        moving = moving[~(longest < 1e-9)]
        if not len(moving):
            return strength, np.sqrt(variance)
    raise ArithmeticError("Bradley-Terry strengths did not converge.")


def model(dbt: Any, session: Any) -> Any:
    answered = dbt.ref("int_pairs").filter("a_wins + b_wins > 0")
    # Half a win to each side keeps an unbeaten item finite.
    cells = (
        answered.project("run_key, vocabulary, item_a as item, item_b as opponent, a_wins::double + 0.5 as wins")
        .union(answered.project("run_key, vocabulary, item_b, item_a, b_wins::double + 0.5"))
        .project(
            "dense_rank() over (order by run_key, vocabulary) as fit_key, "
            "dense_rank() over (partition by run_key, vocabulary order by item) - 1 as i, "
            "dense_rank() over (partition by run_key, vocabulary order by opponent) - 1 as j, "
            "run_key, vocabulary, item, wins"
        )
        .df()
    )
    results = [cells.iloc[:0].assign(strength=0.0, std_error=0.0)]
    for size, group in cells.groupby(cells.groupby("fit_key")["i"].transform("max") + 1):
        keys, place = np.unique(group["fit_key"], return_inverse=True)
        wins = np.zeros((len(keys), size, size))
        wins[place, group["i"], group["j"]] = group["wins"]
        is_connected = are_connected(wins)
        strength, std_error = fit(wins[is_connected])
        items = group[is_connected[place]].drop_duplicates(["fit_key", "i"]).sort_values(["fit_key", "i"])
        results.append(items.assign(strength=strength.ravel(), std_error=std_error.ravel()))
    return session.from_df(pd.concat(results)).project(
        "run_key::integer as run_key, vocabulary::varchar as vocabulary, item::varchar as item, "
        "strength::double as strength, std_error::double as std_error"
    )
