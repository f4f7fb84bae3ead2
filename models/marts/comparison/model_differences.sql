{{ config(materialized='view') }}

-- Each count is read from both items' side and from both models' side.
with sides as (
    select
        unnest([pairs.model_a, pairs.model_a, pairs.model_b, pairs.model_b]) as model_a,
        unnest([pairs.model_b, pairs.model_b, pairs.model_a, pairs.model_a]) as model_b,
        shared.layer,
        shared.vocabulary,
        shared.domain,
        unnest([shared.item_a, shared.item_b, shared.item_a, shared.item_b]) as item,
        unnest([shared.one_a_wins, shared.one_b_wins, shared.other_a_wins, shared.other_b_wins]) as wins_a,
        unnest([shared.one_b_wins, shared.one_a_wins, shared.other_b_wins, shared.other_a_wins]) as losses_a,
        unnest([shared.other_a_wins, shared.other_b_wins, shared.one_a_wins, shared.one_b_wins]) as wins_b,
        unnest([shared.other_b_wins, shared.other_a_wins, shared.one_b_wins, shared.one_a_wins]) as losses_b
    from {{ ref('int_shared_choices') }} as shared
    inner join {{ ref('int_model_comparisons') }} as pairs on shared.comparison_key = pairs.comparison_key
),

totals as (
    select
        model_a,
        model_b,
        layer,
        vocabulary,
        coalesce(domain, 'ALL') as domain,
        item,
        sum(wins_a)::bigint as wins_a,
        sum(wins_a + losses_a)::bigint as comparisons_a,
        sum(wins_b)::bigint as wins_b,
        sum(wins_b + losses_b)::bigint as comparisons_b
    from sides
    group by model_a, model_b, layer, vocabulary, item, rollup (domain)
)

select
    totals.model_a,
    totals.model_b,
    totals.layer,
    totals.vocabulary,
    totals.domain,
    totals.item,
    items.name as item_name,
    totals.comparisons_a,
    totals.comparisons_b,
    totals.wins_a / totals.comparisons_a as win_rate_a,
    totals.wins_b / totals.comparisons_b as win_rate_b,
    totals.wins_a / totals.comparisons_a - totals.wins_b / totals.comparisons_b as difference,
    {{ wilson('wins_a', 'comparisons_a', '-') }} > {{ wilson('wins_b', 'comparisons_b', '+') }}
    or {{ wilson('wins_b', 'comparisons_b', '-') }} > {{ wilson('wins_a', 'comparisons_a', '+') }} as is_decisive
from totals
inner join {{ ref('items') }} as items on totals.vocabulary = items.vocabulary and totals.item = items.code
