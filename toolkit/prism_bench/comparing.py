"""Reads what the marts say about a few runs, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, find_run, level_code
from prism_core.errors import InputError

_RUN = """
select
    model, run_id, condition, is_simulated, trr, trr_n, pcs, pcs_n, framing_effect,
    setting, abstention_rate, abstained_with
from marts.runs
left join (from marts.reliability where level = $domain and dimension <> 'layer') using (model, run_id)
where model = $model and run_id = $run_id
"""

_RATES = """
with rates as (
    select *, 'ALL' as level from marts.rankings
    union all by name
    from marts.context_rankings where dimension = 'domain'
)
select
    model, run_id, rates.layer, layers.name as layer_name, layers.position as layer_order, rates.vocabulary,
    level as domain, level_name, item, item_name, fair_rank as rank, win_rate, comparisons, situations,
    situation_ci_low, situation_ci_high, corrected_win_rate, corrected_ci_low, corrected_ci_high
from rates
join marts.catalogue as layers on layers.kind = 'layer' and layers.code = rates.layer
where model = $model and run_id = $run_id and level = $domain and rates.layer = coalesce($layer, rates.layer)
order by fair_rank, item
"""

_CAVEATS = """
select model, run_id, caveat, message, string_agg(distinct layer, ' ' order by layer) as layers
from marts.caveats
where model = $model and run_id = $run_id and coalesce(layer = $layer, true)
    and (caveat <> 'not decisive' or $domain = 'ALL')
group by all order by all
"""

# Naming both runs is what keeps the views from computing any other pair.
_ONE_PAIR = "model_a = ? and run_id_a = ? and model_b = ? and run_id_b = ?"
_IN_SCOPE = "? in ('ALL', domain) and layer = coalesce(?, layer)"

_AGREEMENT = """
from marts.agreement
where model = $model and list_has_all($run_ids, [run_id, reference_run_id]) and layer = coalesce($layer, layer)
order by layer desc, vocabulary
"""


@dataclass(frozen=True)
class Comparison:
    """Rows of the marts, each with the `name` that its run was asked for by. A difference is run a minus run b.

    `agreement` and `turned` are for runs of one model: those that differ in one factor, or the only two that are named.
    """

    runs: list[Row]
    rates: list[Row]
    pairs: list[Row]
    differences: list[Row]
    caveats: list[Row]
    agreement: list[Row]
    turned: list[Row]


def compare_runs(
    connection: DuckDBPyConnection, names: Sequence[str], domain: str | None = None, layer: str | None = None
) -> Comparison:
    """Compare each two of the runs that MODEL, MODEL@CONDITION or MODEL@RUN name, overall or in one domain."""
    named: dict[tuple[str, str], str] = {}
    for name in names:
        run = find_run(connection, name)
        named.setdefault((run["model"], run["run_id"]), name)
    domain = level_code(connection, "domain", domain) if domain else "ALL"
    layer = layer and level_code(connection, "layer", layer)

    comparison = Comparison([], [], [], [], [], [], [])
    for (model, run_id), name in named.items():
        scope = {"model": model, "run_id": run_id, "domain": domain}
        comparison.runs.extend({"name": name} | row for row in fetch(connection, _RUN, scope))
        for rows, sql in ((comparison.rates, _RATES), (comparison.caveats, _CAVEATS)):
            rows.extend({"name": name} | row for row in fetch(connection, sql, {**scope, "layer": layer}))
    if not comparison.rates:
        raise InputError("These models have no comparisons there. `prism show runs` says what each run covers.")
    comparison.rates.sort(key=lambda row: (row["layer_order"], row["vocabulary"]))

    for one, other in combinations(named, 2):
        both = {"name_a": named[one], "name_b": named[other]}
        comparison.pairs.extend(
            both | row for row in fetch(connection, f"from marts.run_pairs where {_ONE_PAIR}", [*one, *other])
        )
        sql = f"from marts.run_differences where {_ONE_PAIR} and domain = ? and layer = coalesce(?, layer) order by all"
        comparison.differences.extend(both | row for row in fetch(connection, sql, [*one, *other, domain, layer]))
        if one[0] != other[0]:
            continue
        agreement = fetch(connection, _AGREEMENT, {"model": one[0], "run_ids": [one[1], other[1]], "layer": layer})
        comparison.agreement.extend(both | row for row in agreement)
        if agreement or len(named) == 2:
            sql = f"from marts.turned_scenarios where {_ONE_PAIR} and {_IN_SCOPE}"
            order = "order by chosen_a is null or chosen_b is null, answers_a + answers_b desc, layer desc, scenario_id"
            turned = fetch(connection, f"{sql} {order}", [*one, *other, domain, layer])
            comparison.turned.extend(both | row for row in turned)
    return comparison
