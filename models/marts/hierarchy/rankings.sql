select
    runs.model,
    runs.run_id,
    standings.layer,
    standings.vocabulary,
    standings.item,
    items.name as item_name,
    standings.wins,
    standings.comparisons,
    standings.win_rate,
    standings.ci_low,
    standings.ci_high,
    standings.rank,
    standings.situations,
    standings.situation_ci_low,
    standings.situation_ci_high,
    standings.strength,
    standings.ranked_by,
    standings.fair_rank
from {{ ref('prism_warehouse', 'int_standings') }} as standings
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on standings.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items on standings.vocabulary = items.vocabulary and standings.item = items.code
where standings.domain = 'ALL'
