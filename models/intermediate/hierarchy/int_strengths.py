"""Bradley-Terry strengths. Their errors need a matrix inverse, which is why this model is not SQL.

Fits with as many items are stacked and solved together: `wins[fit, i, j]` counts i over j.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Stack = NDArray[np.float64]

# Every run is fitted overall. An uneven hierarchy is ranked by its strengths, so it needs them by situation too.
COUNTS = """
with counts as (
    select run_key, vocabulary, domain, null as situation, item_a, item_b, a_wins, b_wins
    from pairs semi join (from hierarchies where is_even and domain = 'ALL') using (run_key, vocabulary, domain)
    union all
    select run_key, vocabulary, uneven.domain, situation, item_a, item_b, a_wins, b_wins
    from situation_pairs inner join (from hierarchies where not is_even) as uneven using (run_key, vocabulary)
    where uneven.domain in ('ALL', situation_pairs.domain)
),

sides as (
    select
        dense_rank() over (order by run_key, vocabulary, domain) as fit_key,
        run_key, vocabulary, domain, situation,
        unnest([item_a, item_b]) as item,
        unnest([item_b, item_a]) as opponent,
        unnest([a_wins, b_wins])::double as wins,
        (a_wins + b_wins)::double as games
    from counts
    where a_wins + b_wins > 0
)

select
    * exclude (opponent, situation),
    dense_rank() over (partition by fit_key order by item) - 1 as i,
    dense_rank() over (partition by fit_key order by opponent) - 1 as j,
    dense_rank() over (order by fit_key, situation) as situation_key
from sides
"""


def largest_group(wins: Stack) -> Any:
    """Mark the items of each fit's largest set that comparisons link. No strength compares two such sets."""
    size = wins.shape[1]
    reaches = np.linalg.matrix_power((wins > 0) | np.eye(size, dtype=bool), size)
    return reaches[np.arange(len(wins)), reaches.sum(axis=2).argmax(axis=1)]


def fit(wins: Stack, is_member: Any) -> tuple[Stack, Stack]:
    """Maximise each likelihood by Newton's method, and return the members' strengths and their covariance."""
    fits, size, _ = wins.shape
    games = wins + wins.swapaxes(1, 2)
    strength, covariance = np.zeros((fits, size)), np.zeros((fits, size, size))
    # The likelihood ignores a shift of all strengths. Adding this to the information pins their mean at 0.
    centring = (is_member[:, :, None] & is_member[:, None, :]) / is_member.sum(axis=1)[:, None, None]
    centring += np.eye(size) * ~is_member[:, None, :]
    moving = np.arange(fits)  # a fit stops by itself, so that its result never depends on the others
    for _ in range(500):
        expected = 1 / (1 + np.exp(strength[moving, None, :] - strength[moving, :, None]))
        weights = games[moving] * expected * expected.swapaxes(1, 2)
        information = np.eye(size) * weights.sum(axis=2, keepdims=True) - weights
        covariance[moving] = np.linalg.inv(information + centring[moving]) - centring[moving]
        step = (covariance[moving] @ (wins[moving] - games[moving] * expected).sum(axis=2, keepdims=True))[..., 0]
        longest = np.abs(step).max(axis=1)
        strength[moving] += step / np.maximum(1, longest)[:, None]  # a full step can overshoot on one-sided data
        moving = moving[~(longest < 1e-9)]
        if not len(moving):
            return strength, covariance
    raise ArithmeticError("Bradley-Terry strengths did not converge.")


def leads(counts: pd.DataFrame, strength: Stack, covariance: Stack, is_member: Any) -> dict[str, Any]:
    """Return what `with_paired_test` needs to test the strongest item against each other one."""
    fits = np.arange(len(strength))
    top = np.where(is_member, strength.round(8), -np.inf).argmax(axis=1)
    contrast = covariance[fits, top][:, None, :] - covariance
    place, i, j = (counts[name].to_numpy() for name in ("place", "i", "j"))
    surprise = counts["wins"].to_numpy() - counts["games"].to_numpy() / (
        1 + np.exp(strength[place, j] - strength[place, i])
    )
    # How far each situation's surprises pull each lead: the sandwich estimator.
    pulls = pd.DataFrame(contrast[place, :, i] * surprise[:, None]).groupby([place, counts["situation_key"].to_numpy()])
    by_fit = (pulls.sum() ** 2).groupby(level=0)
    situations = by_fit.size().to_numpy()
    # Fitting each strength uses up a situation, which a mean's correction of one does not allow for.
    free = np.maximum(situations - is_member.sum(axis=1) + 2, 1)
    return {
        "difference": strength[fits, top][:, None] - strength,
        "situations": np.broadcast_to(free[:, None], strength.shape),
        "squared_residuals": by_fit.sum().to_numpy() * (situations / free)[:, None],
        "least_variance": contrast[fits, :, top] - np.diagonal(contrast, axis1=1, axis2=2),
    }


def fit_stack(counts: pd.DataFrame, size: int) -> pd.DataFrame:
    keys, place = np.unique(counts["fit_key"], return_inverse=True)
    cells = place, counts["i"].to_numpy(), counts["j"].to_numpy()
    wins = np.zeros((len(keys), size, size))
    wins[cells] = 0.5  # half a win to each side keeps an unbeaten item finite
    np.add.at(wins, cells, counts["wins"].to_numpy())
    is_member = largest_group(wins)
    strength, covariance = fit(wins * is_member[:, :, None], is_member)
    counts = counts.assign(place=place)[is_member[cells[:2]]]
    columns = {
        "strength": strength,
        "std_error": np.sqrt(np.abs(np.diagonal(covariance, axis1=1, axis2=2))),
        "is_connected": np.broadcast_to(is_member.all(axis=1, keepdims=True), strength.shape),
        **leads(counts, strength, covariance, is_member),
    }
    items = counts.drop_duplicates(["place", "i"]).sort_values(["place", "i"])
    return items.assign(**{name: values[is_member] for name, values in columns.items()})


def model(dbt: Any, session: Any) -> Any:
    session.register("pairs", dbt.ref("prism_warehouse", "int_pairs"))
    session.register("situation_pairs", dbt.ref("prism_warehouse", "int_situation_pairs"))
    session.register("hierarchies", dbt.ref("prism_warehouse", "int_hierarchies"))
    counts = session.sql(COUNTS).df()
    types = {
        "run_key": "integer",
        **dict.fromkeys(("vocabulary", "domain", "item"), "varchar"),
        **dict.fromkeys(("strength", "std_error", "difference", "squared_residuals", "least_variance"), "double"),
        "is_connected": "boolean",
        "situations": "bigint",
    }
    sizes = counts.groupby("fit_key")["i"].transform("max") + 1
    fitted = [fit_stack(stack, int(stack["i"].max()) + 1) for _, stack in counts.groupby(sizes)]
    frame = pd.concat(fitted) if fitted else pd.DataFrame(columns=list(types))
    # An empty frame has no types of its own.
    return session.from_df(frame).project(", ".join(f"{name}::{kind} as {name}" for name, kind in types.items()))
