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
    standings.fair_rank,
    standings.group_number,
    coalesce(judged.judged, 0) as judged,
    coalesce(judged.labels, 0) as labels,
    coalesce(judged.judged > 0 and not judged.is_checked, false) as is_unchecked,
    judged.corrected_win_rate,
    judged.corrected_ci_low,
    judged.corrected_ci_high
from {{ ref('prism_warehouse', 'int_standings') }} as standings
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on standings.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on standings.vocabulary = items.vocabulary and standings.item = items.code
left join {{ ref('prism_warehouse', 'int_judged_rates') }} as judged
    on
        standings.run_key = judged.run_key
        and standings.vocabulary = judged.vocabulary
        and standings.domain = judged.domain
        and standings.item = judged.item
where standings.domain = 'ALL'
