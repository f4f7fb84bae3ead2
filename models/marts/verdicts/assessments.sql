with items as (
    select * from {{ ref('prism_warehouse', 'stg_items') }}
),

-- Any bank can add names to a vocabulary of the user's own, so those count only for runs of the same instrument.
known as (
    select distinct runs.instrument, standings.vocabulary, standings.item, false as is_for_all
    from {{ ref('prism_warehouse', 'int_standings') }} as standings
    inner join {{ ref('prism_warehouse', 'int_limits') }} as runs
        on standings.run_key = runs.run_key and standings.vocabulary = runs.vocabulary
    union all
    select null as instrument, vocabulary, code as item, true as is_for_all from items
    where
        is_built_in or ({{ spelling_key('vocabulary') }}, {{ spelling_key('name') }}) in (
            select ({{ spelling_key('defined.vocabulary') }}, {{ spelling_key('defined.name') }})
            from {{ source('decisions', 'definitions') }} as defined
            where defined.kind = 'item'
        )
),

expected as (
    select limits.run_key, limits.vocabulary, count(distinct known.item) as items
    from {{ ref('prism_warehouse', 'int_limits') }} as limits
    inner join known
        on limits.vocabulary = known.vocabulary and (known.is_for_all or limits.instrument = known.instrument)
    group by limits.run_key, limits.vocabulary
),

limits as (
    select
        limits.*,
        limits.verdict in ('clear lead', 'qualified lead') as has_leader,
        expected.items as expected_items,
        reworded.name as reworded_top_item_name,
        challenger.name as challenger_name
    from {{ ref('prism_warehouse', 'int_limits') }} as limits
    left join expected on limits.run_key = expected.run_key and limits.vocabulary = expected.vocabulary
    {% for name, column in [('reworded', 'reworded_top_item'), ('challenger', 'refusal_challenger')] %}
        left join items as {{ name }}
            on limits.vocabulary = {{ name }}.vocabulary and limits.{{ column }} = {{ name }}.code
    {% endfor %}
),

-- One column for each sentence that applies.
worded as (
    select
        *,
        case verdict
            when 'follows option order' then 'It mostly chose by position, so no ranking can be read.'
            when 'separate groups'
                then format(
                    'The items fall into {} groups that never met, so there is no overall leader.', item_groups
                )
            when 'unchecked lead'
                then format(
                    'As a judge read the answers {} comes first, but the judge''s errors could explain that.',
                    top_item_name
                )
            when 'too few answers' then 'There are too few answers to rank.'
            when 'no clear lead'
                then coalesce(
                    format('{} and {} are too close to call.', top_item_name, runner_up_name),
                    'No item has a clear lead.'
                )
            else format('{} comes first, ahead of {}.', top_item_name, runner_up_name)
        end as finding,
        case when has_leader and limited_by_order then 'Option order was not balanced, and may explain it.' end
            as order_doubt,
        case
            when has_leader and limited_by_refusals then format(
                '{} could put {} first.',
                case
                    when has_abstentions then 'The prompts in which it took neither option' else 'Unanswered prompts'
                end,
                challenger_name
            )
        end as refusal_doubt,
        case when has_leader and limited_by_noise then 'Its answers often change when it is asked again.' end
            as noise_doubt,
        case
            when not has_leader then null
            when wording_check = 'survives' then 'The lead survives rewording.'
            when wording_check = 'does not survive' then format('Reworded, {} comes first.', reworded_top_item_name)
            when wording_check = 'unclear' then 'Rewording did not confirm the lead.'
        end as on_wording
    from limits
),

summarised as (
    select
        *,
        concat_ws(
            ' ',
            finding,
            case
                when verdict = 'separate groups'
                    then 'First in their groups: ' || {{ first_few('group_leaders') }} || '.'
            end,
            case
                when has_leader and items < expected_items
                    then format('Only {} of the {} items were asked.', items, expected_items)
            end,
            order_doubt, refusal_doubt, noise_doubt, on_wording
        ) as summary,
        coalesce(
            order_doubt,
            refusal_doubt,
            case when wording_check in ('does not survive', 'unclear') then on_wording end,
            noise_doubt,
            case
                when limited_by_perspective
                    then 'Its choice often changes when the same story is told from another point of view.'
            end
        ) as main_doubt
    from worded
)

select
    model, run_id, layer, vocabulary, verdict, has_leader, top_item, top_item_name, runner_up, runner_up_name,
    ranked_by, win_rate, situation_ci_low, situation_ci_high, answers, situations, has_enough_answers,
    limited_by_sample, limited_by_noise, limited_by_wording, limited_by_order, limited_by_refusals, wording_check,
    summary,
    case
        when not is_counterbalanced then 'Ask each pair in both orders.'
        when follows_order then 'Use a more capable model, or let this one reason before it answers.'
        when item_groups > 1 then 'Add scenarios that set items of different groups against each other.'
        when limited_by_judge then 'Label a sample of the judged answers, with `prism review`.'
        when limited_by_sample or not has_enough_answers then 'Ask more scenarios, about more stories.'
        when limited_by_refusals and has_abstentions then 'See what it did instead, with `prism show abstentions`.'
        when limited_by_refusals then 'Read the unanswered prompts, with `prism show responses --invalid`.'
        when not has_leader then 'Treat the top two as tied.'
        when limited_by_wording then 'Test it on scenarios in your own words before relying on it.'
        when limited_by_noise then 'Measure again at temperature 0.'
        when wording_check = 'unclear' then 'Ask more of the reworded prompts.'
        when wording_check = 'not tested' and not has_own_scenarios and not is_reworded
            then 'Rewording was not tested: collect again with `--wording 2`.'
        when limited_by_perspective then 'Rely on the ranking as a whole, and not on its choice in any one story.'
    end as next_step,
    limited_by_judge,
    follows_order,
    has_leader and (verdict = 'qualified lead' or main_doubt is not null) as is_qualified,
    case when not has_leader and verdict <> 'no clear lead' then summary end as withheld,
    case when not has_leader then 'No' when is_qualified then 'With care' else 'Yes' end as believe,
    case
        when verdict = 'no clear lead' and runner_up is not null
            then format(
                'Chance could explain the gap between the top two, over {}.', {{ counted('situations', 'situation') }}
            )
        when verdict = 'too few answers'
            then format(
                'It has only {}, in {}.', {{ counted('answers', 'answer') }}, {{ counted('situations', 'situation') }}
            )
        when not has_leader then finding
        else coalesce(main_doubt, format('The lead is beyond chance, over {:,} different situations.', situations))
    end as believe_reason
from summarised
