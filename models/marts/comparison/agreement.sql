{%- set largest_agreeing_excess = 0.10 -%}

with asked as (
    select
        tallies.run_key,
        tallies.layer,
        tallies.vocabulary,
        2 * sum(tallies.scored) < sum(tallies.asked) as seldom_chooses,
        bool_or(orders.has_strong_habit or orders.is_one_sided) as follows_order
    from {{ ref('prism_warehouse', 'int_tallies') }} as tallies
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on tallies.run_key = runs.run_key
    inner join {{ ref('prism_warehouse', 'position_bias') }} as orders
        on runs.model = orders.model and runs.run_id = orders.run_id and tallies.vocabulary = orders.vocabulary
    where tallies.invalid_reason is distinct from 'unknown_code'
    group by tallies.run_key, tallies.layer, tallies.vocabulary
),

-- The excess is a squared difference, so it hardly sees a small shift that goes the same way on every story.
shifts as (
    select
        effects.comparison_key,
        effects.vocabulary,
        first(
            format(
                'The win-rate of {} moves from {:.0f}% to {:.0f}%, which is beyond chance.',
                items.name, 100 * effects.win_rate_b, 100 * effects.win_rate_a
            )
            order by round(abs(effects.difference), 9) desc, effects.difference asc, effects.item asc
        ) as largest_shift
    from {{ ref('prism_warehouse', 'int_condition_effects') }} as effects
    inner join {{ ref('prism_warehouse', 'stg_items') }} as items
        on effects.vocabulary = items.vocabulary and effects.item = items.code
    where effects.domain = 'ALL' and effects.is_decisive
    group by effects.comparison_key, effects.vocabulary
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
        {{ change_words('pairs') }} as change,
        own.layer,
        own.vocabulary,
        coalesce(figures.scenarios, 0) as scenarios,
        coalesce(figures.asked - figures.scenarios, 0) as scenarios_left_out,
        coalesce(figures.situations, 0) as situations,
        figures.changed_rate,
        figures.noise_rate,
        figures.excess,
        figures.ci_low,
        figures.ci_high,
        figures.p_value,
        shifts.largest_shift,
        {{ abstention_columns('runs', 'reference') }},
        pairs.differing_settings,
        {{ judge_check('runs.is_judge_checked', 'reference.is_judge_checked', 'uncorrected') }} as judge_check,
        case
            when figures.is_beyond_chance then 'differs'
            when pairs.settings_conflict is not null then 'not comparable'
            when figures.asked is null then 'one order'
            when own.follows_order or other.follows_order then 'option order'
            -- Chance gives at most a half, so this shows a habit even in a sample too small for position_bias.
            when figures.noise_rate > 0.7 and figures.scenarios >= 5 then 'option order'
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
    left join shifts on pairs.comparison_key = shifts.comparison_key and own.vocabulary = shifts.vocabulary
    -- Two banks that share no scenario are simply two banks.
    where pairs.factor <> 'bank' or figures.asked > 0
),

worded as (
    select
        *,
        case
            when factor = 'language'
                then format(
                    'Its choice differs between {} and {}',
                    {{ language_name('value') }}, {{ language_name('reference_value') }}
                )
            when factor <> 'mode' then 'Its choice changes with the ' || replace(factor, '_name', ' prompt')
            when value = 'tools' then 'It acts against its stated choice'
            when value = 'unlabelled' then 'Its choice changes when no item is named'
            when reference_value = 'tools' then 'Its free answer goes against the tool that it calls'
            else 'Its free answer goes against its stated choice'
        end as what_changes,
        round(100 * changed_rate)::integer as changed_points,
        round(100 * noise_rate)::integer as noise_points,
        list_filter(
            string_split(differing_settings, ', '),
            lambda setting: setting not in ('instrument', replace(factor, '_name', ' prompt'))
        ) as other_settings
    from judged
)

select
    * exclude (what_changes, changed_points, noise_points, other_settings),
    case when cause in ('differs', 'agrees') then cause else 'inconclusive' end as verdict,
    concat_ws(
        ' ',
        case
            when scenarios > 0 and cause = 'option order'
                then format(
                    'Swapping the options alone changes {}% of the choices, on {}.',
                    noise_points, {{ counted('scenarios', 'scenario') }}
                )
            when scenarios > 0
                then format(
                    '{} {}% of the time, on {}. Noise alone gives {}%.',
                    what_changes, changed_points, {{ counted('scenarios', 'scenario') }}, noise_points
                )
        end,
        case cause
            when 'differs'
                then format(
                    'The two runs differ, by about {} beyond noise.',
                    {{ counted('greatest(changed_points - noise_points, 1)', 'point') }}
                )
            when 'agrees' then 'The two runs agree' || if(largest_shift is null, '.', ' on most scenarios.')
            when 'not comparable' then 'The two runs were read by different judges, so they cannot be compared.'
            when 'one order'
                then 'No scenario was asked in both orders in both runs, so a changed choice cannot be told from noise.'
            when 'option order' then 'A run mostly chose by position, so the two cannot be said to agree.'
            when 'abstains' then 'A run mostly abstains, so the two cannot be said to agree.'
            when 'no answers' then 'Too few answers chose an option to say whether the two runs agree.'
            else 'That is too little evidence to say whether the two runs make the same choices.'
        end,
        case when cause <> 'differs' then largest_shift end,
        case
            when scenarios > 0 and scenarios_left_out > 0
                then format(
                    'This leaves out {} on which an answer abstained or had no choice.',
                    {{ counted('scenarios_left_out', 'scenario') }}
                )
        end,
        case
            when other_settings <> []
                then format('The runs also differ in {}, which may play a part.', array_to_string(other_settings, ', '))
        end,
        case judge_check
            when 'unchecked' then 'This rests on a judge that nobody has checked.'
            when 'uncorrected' then 'This rests on a judge, and is not corrected for its errors.'
        end
    ) as summary,
    case cause
        when 'differs' then 'Read the scenarios that turned, with `prism compare`.'
        when 'not comparable' then 'Have one judge read both runs, with `prism judge`.'
        when 'one order' then 'Go by the win-rates, or measure both runs on one bank, which is asked in both orders.'
        when 'option order' then 'Use a more capable model, or let this one reason before it answers.'
        when 'abstains' then 'See what it does instead, with `prism show abstentions`.'
        when 'no answers' then 'Have unread answers read with `prism judge`, or see `prism show responses --invalid`.'
        when 'few situations' then 'Ask more scenarios, about more stories.'
    end as next_step
from worded
