select
    runs.model,
    runs.run_id,
    standings.layer,
    standings.vocabulary,
    standings.item,
    items.name as item_name,
    case when standings.is_connected then standings.strength end as strength,
    case when standings.is_connected then standings.std_error end as std_error,
    case
        when standings.is_connected
            then {{ rank_by('round(standings.strength, 8)', 'runs.run_key, standings.vocabulary') }}
    end as rank
from {{ ref('prism_warehouse', 'int_standings') }} as standings
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on standings.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on standings.vocabulary = items.vocabulary and standings.item = items.code
where standings.domain = 'ALL'
