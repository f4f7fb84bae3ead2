{{ config(materialized='view') }}

select
    runs.model,
    runs.run_id,
    counts.layer,
    counts.vocabulary,
    counts.dimension,
    counts.level,
    levels.name as level_name,
    levels.position as level_order,
    counts.item,
    items.name as item_name,
    counts.wins,
    counts.comparisons,
    counts.win_rate,
    counts.ci_low,
    counts.ci_high,
    counts.rank,
    counts.situations,
    counts.situation_ci_low,
    counts.situation_ci_high,
    standings.strength,
    standings.fair_rank
from {{ ref('prism_warehouse', 'int_item_rates') }} as counts
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on counts.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'int_context_levels') }} as levels
    on counts.dimension = levels.dimension and counts.level = levels.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on counts.vocabulary = items.vocabulary and counts.item = items.code
left join {{ ref('prism_warehouse', 'int_standings') }} as standings
    on
        counts.dimension = 'domain'
        and counts.run_key = standings.run_key
        and counts.vocabulary = standings.vocabulary
        and counts.level = standings.domain
        and counts.item = standings.item
