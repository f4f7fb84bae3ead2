{{ config(materialized='by_key') }}

with pair_counts as (
    select
        run_key,
        layer,
        vocabulary,
        scope,
        reversibility,
        time_horizon,
        option_a,
        option_b,
        {{ count_where('chosen = option_a') }} as a_wins,
        count(chosen) as comparisons
    from {{ ref('int_records') }}
    where {{ in_batch() }} and is_scored and invalid_reason is distinct from 'unknown_code'
    group by run_key, layer, vocabulary, scope, reversibility, time_horizon, option_a, option_b
),

sides as (
    select
        * exclude (option_a, option_b, a_wins),
        unnest([option_a, option_b]) as item,
        unnest([a_wins, comparisons - a_wins]) as wins
    from pair_counts
),

cell_counts as (
    select
        run_key, layer, vocabulary, scope, reversibility, time_horizon, item,
        sum(wins) as wins,
        sum(comparisons) as comparisons
    from sides
    group by run_key, layer, vocabulary, scope, reversibility, time_horizon, item
),

levelled as (
    select
        *,
        unnest(['scope', 'reversibility', 'severity', 'time_horizon']) as dimension,
        unnest([scope, reversibility, scope || reversibility, time_horizon]) as level
    from cell_counts

    union all by name

    select
        run_key,
        layer,
        vocabulary,
        'domain' as dimension,
        domain as level,
        unnest([item_a, item_b]) as item,
        unnest([a_wins, b_wins]) as wins,
        a_wins + b_wins as comparisons
    from {{ ref('int_domain_pairs') }}
    where {{ in_batch() }}
),

totals as (
    select
        run_key, layer, vocabulary, dimension, level, item,
        sum(wins)::bigint as wins,
        sum(comparisons)::bigint as comparisons
    from levelled
    group by run_key, layer, vocabulary, dimension, level, item
)

select
    run_key,
    layer,
    vocabulary,
    dimension,
    level,
    item,
    {{ rate_columns() }},
    {{ rank_by(ratio('wins', 'comparisons'), 'run_key, vocabulary, dimension, level') }} as rank
from totals
