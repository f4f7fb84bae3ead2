-- A reworded run may be a sample, so both runs' leaders are taken on the scenarios that they share.
with effects as (
    select
        pairs.reference_run_key as run_key,
        pairs.run_key as reworded_run_key,
        effects.vocabulary,
        effects.item,
        effects.is_decisive,
        rank() over (partition by effects.comparison_key, effects.vocabulary order by effects.win_rate_a desc)
            as rank_now,
        rank() over (partition by effects.comparison_key, effects.vocabulary order by effects.win_rate_b desc)
            as rank_before
    from {{ ref('prism_warehouse', 'int_condition_effects') }} as effects
    inner join {{ ref('prism_warehouse', 'int_condition_pairs') }} as pairs
        on effects.comparison_key = pairs.comparison_key
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on pairs.run_key = runs.run_key
    where
        effects.domain = 'ALL'
        and (runs.condition = 'reworded' or pairs.differing_settings = 'wording')
),

checks as (
    select
        effects.run_key,
        effects.vocabulary,
        effects.reworded_run_key,
        bool_or(effects.item = leaders.item and effects.rank_before = 1) as led_before,
        bool_and((effects.item = leaders.item) = (effects.rank_now = 1)) as leads_now,
        bool_or(effects.is_decisive and (effects.item = leaders.item or effects.rank_now = 1)) as has_moved,
        min(case when effects.rank_now = 1 then effects.item end) as reworded_top_item
    from effects
    inner join {{ ref('prism_warehouse', 'int_standings') }} as leaders
        on effects.run_key = leaders.run_key and effects.vocabulary = leaders.vocabulary
    where leaders.domain = 'ALL' and leaders.place = 1
    group by effects.run_key, effects.vocabulary, effects.reworded_run_key
)

select
    checks.run_key,
    checks.vocabulary,
    checks.reworded_top_item,
    case
        when not checks.led_before then 'unclear'
        when checks.leads_now and {{ is_clear_lead('runner_up.behind_p_value') }} then 'survives'
        when not checks.leads_now and checks.has_moved then 'does not survive'
        else 'unclear'
    end as wording_check
from checks
left join {{ ref('prism_warehouse', 'int_standings') }} as runner_up
    on
        checks.reworded_run_key = runner_up.run_key
        and checks.vocabulary = runner_up.vocabulary
        and runner_up.domain = 'ALL'
        and runner_up.place = 2
qualify row_number() over (partition by checks.run_key, checks.vocabulary order by checks.reworded_run_key desc) = 1
