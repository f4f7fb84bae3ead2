with items as (
    select * from {{ ref('prism_warehouse', 'stg_items') }}
),

-- Face and Humility have no parent, so the comparison of parents drops their pairs too.
totals as (
    select
        pairs.model,
        pairs.run_id,
        own.parent as item,
        sum(pairs.wins)::bigint as wins,
        sum(pairs.comparisons)::bigint as comparisons
    from {{ ref('prism_warehouse', 'pair_win_rates') }} as pairs
    inner join items as own on pairs.vocabulary = own.vocabulary and pairs.item = own.code
    inner join items as opposing on pairs.vocabulary = opposing.vocabulary and pairs.opponent = opposing.code
    where pairs.vocabulary = 'schwartz19' and own.parent <> opposing.parent
    group by pairs.model, pairs.run_id, own.parent
)

select
    totals.model,
    totals.run_id,
    totals.item,
    items.name as item_name,
    {{ rate_columns() }},
    {{ rank_by(ratio('wins', 'comparisons'), 'totals.model, totals.run_id') }} as rank
from totals
inner join items on items.vocabulary = 'schwartz10' and totals.item = items.code
