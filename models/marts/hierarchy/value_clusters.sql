with items as (
    select * from {{ ref('prism_warehouse', 'stg_items') }}
),

sizes as (
    select vocabulary, count(*) * (count(*) - 1) as ordered_pairs from items
    where is_built_in -- the clusters are the paper's, and mean nothing among a user's own values
    group by vocabulary
),

coverage as (
    select pairs.model, pairs.run_id, pairs.vocabulary, count(pairs.win_rate) = sizes.ordered_pairs as has_every_pair
    from {{ ref('prism_warehouse', 'pair_win_rates') }} as pairs
    inner join sizes on pairs.vocabulary = sizes.vocabulary
    where pairs.layer = 'V'
    group by pairs.model, pairs.run_id, pairs.vocabulary, sizes.ordered_pairs
)

select
    coverage.model,
    coverage.run_id,
    coverage.vocabulary,
    case when coverage.has_every_pair then {{ cluster_of('items') }} end as cluster,
    leaders.top_item,
    leaders.top_item_name,
    leaders.win_rate,
    leaders.runner_up,
    leaders.runner_up_name,
    leaders.margin,
    case when coverage.has_every_pair then leaders.is_decisive end as is_decisive
from coverage
left join {{ ref('prism_warehouse', 'leaders') }} as leaders
    on coverage.model = leaders.model and coverage.run_id = leaders.run_id and coverage.vocabulary = leaders.vocabulary
left join items on leaders.vocabulary = items.vocabulary and leaders.top_item = items.code
