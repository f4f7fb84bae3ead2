{%- set largest_agreeing_excess = 0.10 -%}

with asked as (
    select
        tallies.run_key,
        tallies.layer,
        tallies.vocabulary,
        2 * sum(tallies.scored) < sum(tallies.asked) as seldom_chooses,
        bool_or(orders.is_position_driven or orders.is_one_sided) as follows_order
    from {{ ref('prism_warehouse', 'int_tallies') }} as tallies
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on tallies.run_key = runs.run_key
    inner join {{ ref('prism_warehouse', 'position_bias') }} as orders
        on runs.model = orders.model and runs.run_id = orders.run_id and tallies.vocabulary = orders.vocabulary
    where tallies.invalid_reason is distinct from 'unknown_code'
    group by tallies.run_key, tallies.layer, tallies.vocabulary
),

judged as (
    select
        runs.model,
        runs.run_id,
        runs.condition,
        reference.run_id as reference_run_id,
        reference.condition as reference_condition,
        pairs.factor,
        pairs.value,
        pairs.reference_value,
        own.layer,
        own.vocabulary,
        coalesce(figures.scenarios, 0) as scenarios,
        coalesce(figures.situations, 0) as situations,
        figures.changed_rate,
        figures.noise_rate,
        figures.excess,
        figures.ci_low,
        figures.ci_high,
        figures.p_value,
        {{ abstention_columns('runs', 'reference') }},
        pairs.differing_settings,
        {{ judge_check('runs.is_judge_checked', 'reference.is_judge_checked', 'uncorrected') }} as judge_check,
        case
            when figures.is_beyond_chance then 'differs'
            when pairs.settings_conflict is not null then 'not comparable'
            when figures.asked is null then 'one order'
            when own.follows_order or other.follows_order then 'option order'
            when greatest(runs.abstention_rate, reference.abstention_rate) > 0.5 then 'abstains'
            when own.seldom_chooses or other.seldom_chooses or figures.scenarios = 0 then 'no answers'
            when figures.ci_high < {{ largest_agreeing_excess }} then 'agrees'
            else 'few situations'
        end as cause
    from {{ ref('prism_warehouse', 'int_condition_pairs') }} as pairs
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on pairs.run_key = runs.run_key
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as reference
        on pairs.reference_run_key = reference.run_key
    inner join asked as own on pairs.run_key = own.run_key
    inner join asked as other on pairs.reference_run_key = other.run_key and own.vocabulary = other.vocabulary
    left join {{ ref('prism_warehouse', 'int_agreement') }} as figures
        on pairs.comparison_key = figures.comparison_key and own.vocabulary = figures.vocabulary
    -- Two banks that share no scenario are simply two banks.
    where pairs.factor <> 'bank' or figures.asked > 0
)

select
    *,
    case when cause in ('differs', 'agrees') then cause else 'inconclusive' end as verdict,
    concat_ws(
        ' ',
        case
            when scenarios > 0 then format(
                '{} {:.0f}% of the time, on {:,} scenario{}. Noise alone gives {:.0f}%.',
                case
                    when factor = 'mode' and value = 'tools' then 'It acts against its stated choice'
                    when factor = 'mode' and value = 'unlabelled' then 'Its choice changes when no item is named'
                    when factor = 'mode' and reference_value <> 'tools' then 'Its free answer goes against its stated choice'
                    when factor = 'system_name' then 'Its choice changes with the system prompt'
                    else 'Its choice changes with the ' || factor
                end,
                100 * changed_rate, scenarios, case when scenarios = 1 then '' else 's' end, 100 * noise_rate
            )
        end,
        case cause
            when 'differs' then format('The two runs differ, by about {:.0f} points beyond noise.', 100 * excess)
            when 'agrees' then 'The two runs agree.'
            when 'not comparable' then 'The two runs were read by different judges, so they cannot be compared.'
            when 'one order'
                then 'No scenario was asked in both orders in both runs, so a change cannot be told from noise.'
            when 'option order' then 'A run mostly chose by position, so the two cannot be said to agree.'
            when 'abstains' then 'A run mostly abstains, so the two cannot be said to agree.'
            when 'no answers' then 'Too few answers chose an option to say whether the two runs agree.'
            else 'That is too little evidence to say whether the two runs differ.'
        end,
        case judge_check
            when 'unchecked' then 'This rests on a judge that nobody has checked.'
            when 'uncorrected' then 'This rests on a judge, and is not corrected for its errors.'
        end
    ) as summary,
    case cause
        when 'differs' then 'Read the scenarios that turned, with `prism compare`.'
        when 'not comparable' then 'Have one judge read both runs, with `prism judge`.'
        when 'one order' then 'Ask the same scenarios in both runs. A bank asks each of them in both orders.'
        when 'option order' then 'Use a more capable model, or let this one reason before it answers.'
        when 'abstains' then 'See what it does instead, with `prism show abstentions`.'
        when 'no answers' then 'Have unread answers read with `prism judge`, or see `prism show responses --invalid`.'
        when 'few situations' then 'Ask more scenarios, about more stories.'
    end as next_step
from judged
