{{ config(materialized='by_key', meta={'driver': 'int_model_comparisons', 'key': 'comparison_key'}) }}

with pairs as (
    select
        comparison_key,
        layer,
        vocabulary,
        item_a,
        item_b,
        sum(scenarios)::bigint as scenarios,
        sum(one_a_wins)::bigint as one_wins,
        sum(one_a_wins + one_b_wins)::bigint as one_total,
        sum(other_a_wins)::bigint as other_wins,
        sum(other_a_wins + other_b_wins)::bigint as other_total
    from {{ ref('int_shared_choices') }}
    where {{ in_batch('comparison_key') }}
    group by comparison_key, layer, vocabulary, item_a, item_b
),

divergences as (
    select
        comparison_key,
        layer,
        vocabulary,
        sum(scenarios)::bigint as scenarios,
        {{ divergence_columns('(one_wins / one_total)', 'one_total', '(other_wins / other_total)', 'other_total') }}
    from pairs
    group by comparison_key, layer, vocabulary
),

sides as (
    select
        comparison_key,
        vocabulary,
        one_total,
        other_total,
        unnest([item_a, item_b]) as item,
        unnest([one_wins, one_total - one_wins]) as one_wins,
        unnest([other_wins, other_total - other_wins]) as other_wins
    from pairs
),

rates as (
    select
        comparison_key,
        vocabulary,
        sum(one_wins) / sum(one_total) as one_rate,
        sum(other_wins) / sum(other_total) as other_rate
    from sides
    group by comparison_key, vocabulary, item
),

ranks as (
    select
        comparison_key,
        vocabulary,
        {{ mid_rank('one_rate', 'comparison_key, vocabulary') }} as one_rank,
        {{ mid_rank('other_rate', 'comparison_key, vocabulary') }} as other_rank
    from rates
),

correlations as (
    select comparison_key, vocabulary, {{ correlation('one_rank', 'other_rank') }} as spearman
    from ranks
    group by comparison_key, vocabulary
)

select divergences.*, correlations.spearman
from divergences
inner join correlations
    on divergences.comparison_key = correlations.comparison_key and divergences.vocabulary = correlations.vocabulary
