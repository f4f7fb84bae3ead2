"""Whether the SQL agrees with choix, SciPy and statsmodels on unbalanced data."""

from collections.abc import Iterator
from math import sqrt

import choix
import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import jensenshannon
from statsmodels.regression.linear_model import OLS

from benchmarks.calibration.harness import Finding, Marts, Part, Trial, grouped, trial
from prism_bench.simulator import Model, Study

_OURS = "model like 'reference-%'"
_LATEST = f"{_OURS} and run_id = (select max(run_id) from marts.runs where {_OURS})"
_QUERIES = {
    "choices": f"""
        select model, layer, domain, least(option_a, option_b) as item, greatest(option_a, option_b) as opponent,
            avg((chosen = least(option_a, option_b))::integer) as share
        from marts.responses
        where {_LATEST} and is_valid and phase = 'main'
        group by all
    """,
    "shifts": f"select * from marts.drift_items where {_OURS}",
    "correlations": "select * from marts.cross_layer_correlations where instrument = 'simulated-reference'",
    "answers": f"""
        select model, domain || scope || reversibility as situation, time_horizon, option_a, option_b, chosen
        from marts.responses
        where {_LATEST} and is_valid and phase = 'main' and layer = 'V'
    """,
    "differences": """
        select * from marts.run_differences
        where model_a = 'reference-0' and model_b = 'reference-1' and layer = 'V' and domain = 'ALL'
        qualify run_id_a = max(run_id_a) over () and run_id_b = max(run_id_b) over ()
    """,
    **{
        mart: f"select * from marts.{mart} where {_LATEST}"
        for mart in ("rankings", "pair_win_rates", "strengths", "domain_distances")
    },
}


def part(is_quick: bool, seed: int) -> Part:
    models = [Model(f"reference-{number}", noise=0.1, invalid=0.005, story_effects=1.5) for number in range(5)]
    study = Study(models, runs=2, seed=seed, domains=("MD", "DF", "LW"))
    return Part([_thinned(trial("reference", study), seed)], _QUERIES, _findings)


def _thinned(runs: Trial, seed: int) -> Trial:
    """Keep from 5% to all of each pair's prompts, in each option order."""
    generator = np.random.default_rng(seed)
    for table in runs:
        first, second = (table[name].combine_chunks().indices.to_numpy() for name in ("option_a", "option_b"))
        kept = generator.uniform(0.05, 1, (first.max() + 1, second.max() + 1))
        yield table.filter(generator.random(table.num_rows) < kept[first, second])


def _findings(marts: Marts) -> Iterator[Finding]:
    for check, limit, differences in (
        ("Strengths against choix", 1e-4, _strengths(marts)),
        ("Wilson intervals against SciPy", 1e-6, _intervals(marts)),
        ("Cluster-robust variances of rates against statsmodels", 1e-6, _situation_intervals(marts)),
        ("... of differences", 1e-6, _paired_variances(marts)),
        ("Divergences against SciPy", 1e-6, _divergences(marts)),
        ("Pearson and Spearman correlations against SciPy", 1e-6, _correlations(marts)),
        ("Drift p-values against SciPy", 1e-6, _p_values(marts)),
    ):
        sizes = np.abs(list(differences))
        result = f"at most {sizes.max():.0e} apart, over {len(sizes):,} figures"
        yield Finding(check, result, f"within {limit:.0e}", bool(sizes.max() <= limit))


def _strengths(marts: Marts) -> Iterator[float]:
    pairs = grouped(marts["pair_win_rates"], "model", "layer")
    for key, rows in grouped(marts["strengths"], "model", "layer").items():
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


def _offered(answers: pd.DataFrame, item: str) -> pd.DataFrame:
    return answers[(answers["option_a"] == item) | (answers["option_b"] == item)]


def _robust_variance(has_won: "pd.Series[bool]", columns: object, situations: "pd.Series[str]") -> float:
    """Return the last coefficient's variance, with the usual G / (G - 1) for G situations."""
    settings = {"groups": situations.factorize()[0], "use_correction": False}
    fitted = OLS(has_won.to_numpy(float), columns).fit(cov_type="cluster", cov_kwds=settings)
    return float(fitted.cov_params()[-1, -1] * situations.nunique() / (situations.nunique() - 1))


def _situation_intervals(marts: Marts) -> Iterator[float]:
    """An end of the interval lies t of its own errors from the observed rate, so it gives the variance back."""
    answers = dict(list(pd.DataFrame(marts["answers"]).groupby("model")))
    for row in (row for row in marts["rankings"] if row["layer"] == "V"):
        offered, rate = _offered(answers[row["model"]], row["item"]), row["win_rate"]
        theirs = _robust_variance(offered["chosen"] == row["item"], np.ones((len(offered), 1)), offered["situation"])
        end = row["situation_ci_low" if rate < 0.5 else "situation_ci_high"]
        t = stats.t.ppf(0.975, row["situations"] - 1)
        ours = rate * (1 - rate) * (rate - end) ** 2 / (t**2 * end * (1 - end))
        yield ours / max(theirs, rate * (1 - rate) / len(offered)) - 1


def _paired_variances(marts: Marts) -> Iterator[float]:
    answers = pd.DataFrame(marts["answers"]).query("model in ('reference-0', 'reference-1')")
    shared = answers[answers.duplicated(["situation", "time_horizon", "option_a", "option_b"], keep=False)]
    for row in marts["differences"]:
        offered = _offered(shared, row["item"])
        columns = np.column_stack([np.ones(len(offered)), offered["model"] == row["model_a"]])
        theirs = _robust_variance(offered["chosen"] == row["item"], columns, offered["situation"])
        error = (row["ci_high"] - row["difference"]) / stats.t.ppf(0.975, row["situations"] - 1)
        # The method adds two situations that showed nothing.
        yield error**2 / (theirs + 2 * (row["difference"] / row["situations"]) ** 2) - 1


def _divergences(marts: Marts) -> Iterator[float]:
    shares = {
        key: {(row["item"], row["opponent"]): [row["share"], 1 - row["share"]] for row in rows}
        for key, rows in grouped(marts["choices"], "model", "layer", "domain").items()
    }
    for row in marts["domain_distances"]:
        one, other = (shares[row["model"], row["layer"], row[side]] for side in ("domain_a", "domain_b"))
        # SciPy gives the square root of the divergence.
        theirs = np.mean([jensenshannon(one[pair], other[pair], base=2) ** 2 for pair in one.keys() & other.keys()])
        yield theirs - row["divergence"]


def _correlations(marts: Marts) -> Iterator[float]:
    by_item = grouped(sorted(marts["rankings"], key=lambda row: row["model"]), "item")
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
