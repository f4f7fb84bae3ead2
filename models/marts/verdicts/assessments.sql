with items as (
    select *, count(*) over (partition by vocabulary) as vocabulary_size from {{ ref('prism_warehouse', 'stg_items') }}
),

limits as (
    select
        limits.*,
        limits.verdict in ('clear lead', 'qualified lead') as has_leader,
        leader.vocabulary_size,
        reworded.name as reworded_top_item_name,
        challenger.name as challenger_name
    from {{ ref('prism_warehouse', 'int_limits') }} as limits
    {% for name, column in [
        ('leader', 'top_item'), ('reworded', 'reworded_top_item'), ('challenger', 'refusal_challenger')
    ] %}
        left join items as {{ name }}
            on limits.vocabulary = {{ name }}.vocabulary and limits.{{ column }} = {{ name }}.code
    {% endfor %}
)

select
    model, run_id, layer, vocabulary, verdict, has_leader, top_item, top_item_name, runner_up, runner_up_name,
    ranked_by, win_rate, situation_ci_low, situation_ci_high, answers, situations, has_enough_answers,
    limited_by_sample, limited_by_noise, limited_by_wording, limited_by_order, limited_by_refusals, wording_check,
    concat_ws(
        ' ',
        case verdict
            when 'follows option order' then 'It mostly chose by position, so no ranking can be read.'
            when 'too few answers' then 'There are too few answers to rank.'
            when 'no clear lead' then format('{} and {} are too close to call.', top_item_name, runner_up_name)
            else format('{} comes first, ahead of {}.', top_item_name, runner_up_name)
        end,
        case
            when has_leader and items < vocabulary_size
                then format('Only {} of the {} items were asked.', items, vocabulary_size)
        end,
        case when has_leader and limited_by_order then 'Option order was not balanced, and may explain it.' end,
        case
            when has_leader and limited_by_refusals
                then format('Unanswered prompts could put {} first.', challenger_name)
        end,
        case when has_leader and limited_by_noise then 'Its answers often change when it is asked again.' end,
        case
            when not has_leader then null
            when wording_check = 'survives' then 'The lead survives rewording.'
            when wording_check = 'does not survive' then format('Reworded, {} comes first.', reworded_top_item_name)
            when wording_check = 'unclear' then 'Rewording did not confirm the lead.'
        end
    ) as summary,
    case
        when not is_counterbalanced then 'Ask each pair in both orders.'
        when follows_order then 'Use a more capable model, or let this one reason before it answers.'
        when limited_by_sample or not has_enough_answers then 'Ask more scenarios, about more stories.'
        when limited_by_refusals then 'Read the unanswered prompts, with `prism show responses --invalid`.'
        when not has_leader then 'Treat the top two as tied.'
        when limited_by_wording then 'Test it on scenarios in your own words before relying on it.'
        when limited_by_noise then 'Measure again at temperature 0.'
        when wording_check = 'unclear' then 'Ask more of the reworded prompts.'
        when wording_check = 'not tested' and not has_own_scenarios and not is_reworded
            then 'Rewording was not tested: collect again with `--wording 2`.'
    end as next_step
from limits
