with linked as (
    select
        standings.run_key,
        standings.vocabulary,
        max(standings.group_number) as item_groups,
        list(items.name order by standings.group_number, items.name) filter (where standings.fair_rank = 1)
            as group_leaders
    from {{ ref('prism_warehouse', 'int_standings') }} as standings
    inner join {{ ref('prism_warehouse', 'stg_items') }} as items
        on standings.vocabulary = items.vocabulary and standings.item = items.code
    where standings.domain = 'ALL'
    group by standings.run_key, standings.vocabulary
),

measured as (
    select
        runs.run_key,
        runs.model,
        runs.run_id,
        sizes.layer,
        sizes.vocabulary,
        sizes.items,
        sizes.answers,
        sizes.situations,
        leaders.top_item,
        leaders.top_item_name,
        leaders.runner_up,
        leaders.runner_up_name,
        leaders.win_rate,
        leaders.situation_ci_low,
        leaders.situation_ci_high,
        case when sizes.is_even then 'win_rate' else 'strength' end as ranked_by,
        coalesce(leaders.is_decisive, false) as is_decisive,
        coalesce(orders.is_position_driven, false) or orders.is_one_sided as follows_order,
        orders.is_counterbalanced,
        not reliability.is_steady as limited_by_noise,
        not reliability.is_consistent as limited_by_perspective,
        coalesce(leaders.is_unchecked, false) as limited_by_judge,
        coalesce(linked.item_groups, 0) as item_groups,
        linked.group_leaders,
        runs.instrument,
        runs.abstained > 0 as has_abstentions,
        coalesce(wordings.wording_check, 'not tested') as wording_check,
        wordings.reworded_top_item,
        refusals.challenger as refusal_challenger,
        coverage.has_own_scenarios,
        runs.wording = '2' or runs.condition = 'reworded' as is_reworded
    from {{ ref('prism_warehouse', 'int_hierarchies') }} as sizes
    inner join {{ ref('prism_warehouse', 'int_runs') }} as runs
        on sizes.run_key = runs.run_key and runs.status = 'published'
    {% for model, name in [
        ('int_coverage', 'coverage'), ('int_wording_checks', 'wordings'), ('int_refusal_risks', 'refusals')
    ] %}
        left join {{ ref('prism_warehouse', model) }} as {{ name }}
            on sizes.run_key = {{ name }}.run_key and sizes.vocabulary = {{ name }}.vocabulary
    {% endfor %}
    left join linked on sizes.run_key = linked.run_key and sizes.vocabulary = linked.vocabulary
    {% for model, name in [('leaders', 'leaders'), ('position_bias', 'orders')] %}
        left join {{ ref('prism_warehouse', model) }} as {{ name }}
            on
                runs.model = {{ name }}.model
                and runs.run_id = {{ name }}.run_id
                and sizes.vocabulary = {{ name }}.vocabulary
    {% endfor %}
    left join {{ ref('prism_warehouse', 'reliability') }} as reliability
        on
            runs.model = reliability.model
            and runs.run_id = reliability.run_id
            and reliability.dimension = 'layer'
            and sizes.layer = reliability.level
    where sizes.domain = 'ALL'
),

limited as (
    select
        *,
        {{ has_enough_answers('answers', 'situations', 'is_decisive') }} as has_enough_answers,
        -- With intervals this narrow, an undecided lead is a near tie, which more answers would hardly change.
        not is_decisive and coalesce(situation_ci_high - situation_ci_low > 0.1, true) as limited_by_sample,
        case wording_check when 'survives' then false when 'does not survive' then true end as limited_by_wording,
        follows_order or not is_counterbalanced as limited_by_order,
        refusal_challenger is not null as limited_by_refusals
    from measured
)

select
    *,
    case
        when follows_order then 'follows option order'
        when item_groups > 1 then 'separate groups'
        when limited_by_judge then 'unchecked lead'
        when not has_enough_answers then 'too few answers'
        when not is_decisive then 'no clear lead'
        when limited_by_noise or limited_by_wording or limited_by_order or limited_by_refusals then 'qualified lead'
        else 'clear lead'
    end as verdict
from limited
