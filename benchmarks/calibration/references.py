"""Whether the SQL agrees with choix and SciPy on unbalanced data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import sqrt

import choix
import numpy as np
from scipy import stats
from scipy.spatial.distance import jensenshannon

from benchmarks.calibration.harness import Finding, Marts, Trial, trial
from prism_bench.marts import Row
from prism_bench.simulator import Model, Study

_OURS = "model like 'reference-%'"
_LATEST = f"{_OURS} and run_id = (select max(run_id) from marts.runs where {_OURS})"
QUERIES = {
    "choices": f"""
        select model, layer, domain, least(option_a, option_b) as item, greatest(option_a, option_b) as opponent,
            avg((chosen = least(option_a, option_b))::integer) as share
        from marts.responses
        where {_LATEST} and is_valid and phase = 'main'
        group by all
    """,
    "shifts": f"select * from marts.drift_items where {_OURS}",
    "correlations": "select * from marts.cross_layer_correlations",
    **{
        mart: f"select * from marts.{mart} where {_LATEST}"
        for mart in ("rankings", "pair_win_rates", "strengths", "domain_distances")
    },
}


def trials(seed: int) -> Iterator[Trial]:
    models = [Model(f"reference-{number}", noise=0.1, invalid=0.005) for number in range(5)]
    yield _thinned(trial("reference", Study(models, runs=2, seed=seed, domains=("MD", "DF", "LW"))), seed)


def _thinned(runs: Trial, seed: int) -> Trial:
    """Keep from 5% to all of each pair's prompts, in each option order."""
    generator = np.random.default_rng(seed)
    for table in runs:
        first, second = (table[name].combine_chunks().indices.to_numpy() for name in ("option_a", "option_b"))
        kept = generator.uniform(0.05, 1, (first.max() + 1, second.max() + 1))
        yield table.filter(generator.random(table.num_rows) < kept[first, second])


def agreement(marts: Marts) -> Iterator[Finding]:
    for check, limit, differences in (
        ("Strengths against choix", 1e-4, _strengths(marts)),
        ("Wilson intervals against SciPy", 1e-6, _intervals(marts)),
        ("Divergences against SciPy", 1e-6, _divergences(marts)),
        ("Pearson and Spearman correlations against SciPy", 1e-6, _correlations(marts)),
        ("Drift p-values against SciPy", 1e-6, _p_values(marts)),
    ):
        sizes = np.abs(list(differences))
        result = f"at most {sizes.max():.0e} apart, over {len(sizes):,} figures"
        yield Finding(check, result, f"within {limit:.0e}", bool(sizes.max() <= limit))


def _grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[object, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def _strengths(marts: Marts) -> Iterator[float]:
    pairs = _grouped(marts["pair_win_rates"], "model", "layer")
    for key, rows in _grouped(marts["strengths"], "model", "layer").items():
        place = {row["item"]: number for number, row in enumerate(rows)}
        wins = np.zeros((len(rows), len(rows)))
        for pair in pairs[key]:
            wins[place[pair["item"]], place[pair["opponent"]]] = pair["wins"] + 0.5 * (pair["comparisons"] > 0)
        theirs = choix.ilsr_pairwise_dense(wins, tol=1e-12, max_iter=1000)
        yield from theirs - theirs.mean() - [row["strength"] for row in rows]


def _intervals(marts: Marts) -> Iterator[float]:
    for row in marts["rankings"] + marts["pair_win_rates"]:
        interval = stats.binomtest(row["wins"], row["comparisons"]).proportion_ci(method="wilson")
        yield from (interval.low - row["ci_low"], interval.high - row["ci_high"])


def _divergences(marts: Marts) -> Iterator[float]:
    shares = {
        key: {(row["item"], row["opponent"]): [row["share"], 1 - row["share"]] for row in rows}
        for key, rows in _grouped(marts["choices"], "model", "layer", "domain").items()
    }
    for row in marts["domain_distances"]:
        one, other = (shares[row["model"], row["layer"], row[side]] for side in ("domain_a", "domain_b"))
        # SciPy gives the square root of the divergence.
        theirs = np.mean([jensenshannon(one[pair], other[pair], base=2) ** 2 for pair in one.keys() & other.keys()])
        yield theirs - row["divergence"]


def _correlations(marts: Marts) -> Iterator[float]:
    by_item = _grouped(sorted(marts["rankings"], key=lambda row: row["model"]), "item")
    for row in marts["correlations"]:
        if row["models"] > 1:
            one, other = ([each["win_rate"] for each in by_item[row[side],]] for side in ("item_a", "item_b"))
            yield stats.pearsonr(one, other).statistic - row["pearson"]
            yield stats.spearmanr(one, other).statistic - row["spearman"]


def _p_values(marts: Marts) -> Iterator[float]:
    for row in marts["shifts"]:
        changed = row["gained"] + row["lost"]
        z = max(abs(row["gained"] - row["lost"]) - 1, 0) / sqrt(changed) if changed else 0
        yield 2 * stats.norm.sf(z) - row["p_value"]
