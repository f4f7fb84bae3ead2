with placed as (
    select standings.*, items.name as item_name
    from {{ ref('prism_warehouse', 'int_standings') }} as standings
    inner join {{ ref('prism_warehouse', 'stg_items') }} as items
        on standings.vocabulary = items.vocabulary and standings.item = items.code
    where standings.domain = 'ALL' and standings.place <= 2
)

select
    runs.model,
    runs.run_id,
    leader.layer,
    leader.vocabulary,
    leader.item as top_item,
    leader.item_name as top_item_name,
    leader.win_rate,
    leader.ci_low,
    leader.ci_high,
    runner_up.item as runner_up,
    runner_up.item_name as runner_up_name,
    leader.win_rate - runner_up.win_rate as margin,
    {{ is_clear_lead('runner_up.behind_p_value') }} as is_decisive,
    runner_up.behind_p_value as p_value,
    leader.situations,
    leader.situation_ci_low,
    leader.situation_ci_high,
    leader.ranked_by,
    {{ is_clear_lead('runner_up.p_value_as_read') }} and not is_decisive as is_unchecked
from placed as leader
inner join placed as runner_up on leader.run_key = runner_up.run_key and leader.vocabulary = runner_up.vocabulary
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on leader.run_key = runs.run_key
where leader.place = 1 and runner_up.place = 2
