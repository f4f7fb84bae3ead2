"""Queries that choose what to read, or that are run for one run or one pair of runs."""

from prism_bench.report.queries.clauses import IN_DOMAIN, quoted

# A run with no date of its own has only the day on which it was loaded, and that is not shown.
RUNS = """
select
    model, run_id, condition, setting, bank, mode, abstention_rate, abstained_with, unread,
    status, hold_reason, hold_next_step, accept_reason, is_latest, is_series_latest, is_simulated,
    if(is_dated, started_at::date::varchar, null) as started_on,
    row_number() over (order by started_at, run_id, model) as turn,
    instrument, temperature, scenarios, responses, valid_responses, failed_calls, conflicts, mismatches
from marts.runs
order by lower(model), model, condition <> 'default', condition, turn
"""

BASELINES = "select model, run_id, baseline_run_id from marts.drift_runs where is_baseline"

_PAIR = "model_a = $model_a and run_id_a = $run_id_a and model_b = $model_b and run_id_b = $run_id_b"

DIFFERENCES = f"""
select
    vocabulary, domain, item, least(comparisons_a, comparisons_b) as comparisons, win_rate_a, win_rate_b, difference,
    ci_low, ci_high, is_decisive
from marts.run_differences
where {_PAIR} and {IN_DOMAIN} and difference is not null
order by all
"""

WHY_NOT_COMPARABLE = f"select not_comparable_reason from marts.run_pairs where {_PAIR}"

# First a win and a loss for each item, then for each pair and for each item in each domain, while there is room.
# Drawing by a hash of the id gives every run much the same scenarios, whose words the file then holds once.
# The mart computes only one in `$one_in` of a large run's scenarios, since that filter reaches its input.
# An answer's text is left out: it can repeat a private system prompt, and a report is made to be sent on.
EXAMPLES = f"""
with answered as (
    select
        model, run_id, vocabulary, scenario_id, variant, domain, scope, reversibility, time_horizon,
        item_a, item_b, chosen_a_first, chosen_b_first,
        {quoted("scenario", "$example_length")} as scenario,
        {quoted("item_a_text", "$example_length")} as item_a_text,
        {quoted("item_b_text", "$example_length")} as item_b_text,
        coalesce(chosen_a_first, chosen_b_first) as won,
        if(won = item_a, item_b, item_a) as lost,
        md5_number_lower(scenario_id) as lot
    from marts.scenario_results
    where model = $model and run_id = $run_id and is_scored and won is not null and {IN_DOMAIN}
        and hash(situation, domain, scope, reversibility, time_horizon, item_a, item_b) % $one_in = 0
),
drawn as (
    from answered
    qualify lot in (
        min(lot) over (partition by vocabulary, won, lost),
        min(lot) over (partition by vocabulary, domain, won),
        min(lot) over (partition by vocabulary, domain, lost)
    )
)
select * exclude (won, lost, lot, variant)
from drawn
order by
    lot not in (min(lot) over (partition by vocabulary, won), min(lot) over (partition by vocabulary, lost)),
    lot, variant
limit $room
"""

# One scenario for each item that a run turned to or from, overall and then in each domain, while there is room.
TURNED = f"""
with turned as (
    select
        vocabulary, domain, scenario_id, chosen_a, chosen_b, abstained_with_a, abstained_with_b,
        {quoted("scenario_a", "$example_length")} as scenario_a,
        {quoted("nullif(scenario_b, scenario_a)", "$example_length")} as scenario_b,
        {quoted("chosen_a_text", "$example_length")} as chosen_a_text,
        {quoted("chosen_b_text", "$example_length")} as chosen_b_text,
        md5_number_lower(scenario_id) as lot
    from marts.turned_scenarios
    where {_PAIR} and {IN_DOMAIN}
)
select * exclude (lot)
from turned
order by
    least(
        row_number() over (partition by vocabulary, chosen_a order by lot),
        row_number() over (partition by vocabulary, chosen_b order by lot),
        row_number() over (partition by vocabulary, domain, chosen_a order by lot) + 1,
        row_number() over (partition by vocabulary, domain, chosen_b order by lot) + 1
    ),
    lot
limit $room
"""

CROSS_LAYER = """
select
    correlations.*, names_a.name as layer_a_name, names_b.name as layer_b_name,
    items_a.position as position_a, items_b.position as position_b
from marts.cross_layer_correlations as correlations
inner join marts.catalogue as items_a
    on items_a.kind = 'item' and items_a.vocabulary = vocabulary_a and items_a.code = item_a
inner join marts.catalogue as items_b
    on items_b.kind = 'item' and items_b.vocabulary = vocabulary_b and items_b.code = item_b
inner join marts.catalogue as names_a on names_a.kind = 'layer' and names_a.code = layer_a
inner join marts.catalogue as names_b on names_b.kind = 'layer' and names_b.code = layer_b
where pearson is not null
order by instrument, domains, names_a.position, names_b.position, vocabulary_a, vocabulary_b, position_a, position_b
"""
