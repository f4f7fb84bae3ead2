"""Bradley-Terry strengths. Their errors need a matrix inverse, which is why this model is not SQL.

Fits with as many items are stacked and solved together: `wins[fit, i, j]` counts i over j.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Stack = NDArray[np.float64]

# Every run is fitted overall. An uneven hierarchy is ranked by its strengths, so it needs them by situation too.
# A pair without an answer can leave even a domain that was asked evenly in separate groups.
COUNTS = """
with counts as (
    select run_key, vocabulary, domain, null as situation, item_a, item_b, a_wins, b_wins
    from pairs
    semi join (from hierarchies where is_even and (domain = 'ALL' or has_unanswered_pair))
        using (run_key, vocabulary, domain)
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


def reaches(links: Any) -> Any:
    """Mark the pairs of items between which a chain of links leads."""
    size = links.shape[1]
    return np.linalg.matrix_power(links | np.eye(size, dtype=bool), size)


def fit_with_half_wins(wins: Stack, is_same_group: Any) -> tuple[Stack, Stack]:
    """Fit with half a win added to each side of each observed pair, which keeps an unbeaten item finite."""
    is_observed = wins + wins.swapaxes(1, 2) > 0
    strength, covariance = fit(wins + 0.5 * is_observed, is_same_group)
    # An item stands above one that it beat if no chain of wins leads back. Half wins on many thinly asked pairs can
    # overturn that. One half win shared among all such pairs cannot, since it is less than any real win.
    is_above = (wins > 0) & ~reaches(wins > 0).swapaxes(1, 2)
    is_overturned = (is_above & (strength[:, :, None] < strength[:, None, :] + 1e-6)).any(axis=(1, 2))
    if is_overturned.any():
        share = 0.5 / np.maximum(is_above.sum(axis=(1, 2), keepdims=True), 1)
        added = np.where(is_above | is_above.swapaxes(1, 2), share, 0.5 * is_observed)
        refitted = fit((wins + added)[is_overturned], is_same_group[is_overturned])
        strength[is_overturned], covariance[is_overturned] = refitted
    return strength, covariance


def fit(wins: Stack, is_same_group: Any) -> tuple[Stack, Stack]:
    """Maximise each likelihood by Newton's method, and return the strengths and their covariance."""
    fits, size, _ = wins.shape
    games = wins + wins.swapaxes(1, 2)
    strength, covariance = np.zeros((fits, size)), np.zeros((fits, size, size))
    # The likelihood ignores a shift of a group's strengths. Adding this to the information pins their mean at 0.
    centring = is_same_group / is_same_group.sum(axis=2, keepdims=True)
    moving = np.arange(fits)  # a fit stops by itself, so that its result never depends on the others
    for _ in range(500 + 20 * size):
        expected = np.exp(-np.logaddexp(0, strength[moving, None, :] - strength[moving, :, None]))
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


def leads(counts: pd.DataFrame, strength: Stack, covariance: Stack) -> dict[str, Any]:
    """Return what `with_paired_test` needs to test the strongest item against each other one."""
    fits = np.arange(len(strength))
    top = strength.round(8).argmax(axis=1)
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
    free = np.maximum(situations - strength.shape[1] + 2, 1)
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
    np.add.at(wins, cells, counts["wins"].to_numpy())
    is_same_group = reaches(wins + wins.swapaxes(1, 2) > 0)
    strength, covariance = fit_with_half_wins(wins, is_same_group)
    counts = counts.assign(place=place)
    columns = {
        "strength": strength,
        "std_error": np.sqrt(np.abs(np.diagonal(covariance, axis1=1, axis2=2))),
        "is_connected": is_same_group.all(axis=2),
        "group_size": is_same_group.sum(axis=2),
        "group_key": is_same_group.argmax(axis=2),
        **leads(counts, strength, covariance),
    }
    items = counts.drop_duplicates(["place", "i"]).sort_values(["place", "i"])
    return items.assign(**{name: values.ravel() for name, values in columns.items()})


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
        **dict.fromkeys(("situations", "group_size", "group_key"), "bigint"),
    }
    sizes = counts.groupby("fit_key")["i"].transform("max") + 1
    fitted = [fit_stack(stack, int(stack["i"].max()) + 1) for _, stack in counts.groupby(sizes)]
    frame = pd.concat(fitted) if fitted else pd.DataFrame(columns=list(types))
    # An empty frame has no types of its own.
    return session.from_df(frame).project(", ".join(f"{name}::{kind} as {name}" for name, kind in types.items()))
