with totals as (
    select
        model, run_id, layer, vocabulary, item, item_name,
        sum(wins)::bigint as wins,
        sum(comparisons)::bigint as comparisons
    from {{ ref('pair_win_rates') }}
    group by model, run_id, layer, vocabulary, item, item_name
)

select
    model,
    run_id,
    layer,
    vocabulary,
    item,
    item_name,
    {{ rate_columns() }},
    {{ rank_by(ratio('wins', 'comparisons'), 'model, run_id, vocabulary') }} as rank
from totals
