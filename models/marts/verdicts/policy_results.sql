{{ config(materialized='view') }}

-- A name can fit several vocabularies. A run is judged in the one that it answered most.
with counts as (
    select
        counts.*,
        rules.* exclude (rule_order, opponent_order, vocabulary), -- noqa: RF02
        {{ ratio('counts.wins', 'counts.comparisons') }} as win_rate
    from {{ ref('prism_warehouse', 'int_policy_counts') }} as counts
    inner join {{ ref('prism_warehouse', 'int_policy_rules') }} as rules
        on
            counts.rule_order = rules.rule_order
            and counts.opponent_order = rules.opponent_order
            and counts.vocabulary = rules.vocabulary
    inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies on counts.vocabulary = vocabularies.vocabulary
    qualify row_number() over (
        partition by counts.model, counts.run_id, counts.rule_order, counts.opponent_order
        order by counts.asked desc, vocabularies.preference asc
    ) = 1
),

-- On a few skewed situations a one-sided bound errs too often, so each gives up one independent answer first.
corrected as (
    select
        *,
        case when win_rate = 1 then 1 else greatest(win_rate - 1 / effective_n, 0) end as low_rate,
        case when win_rate = 0 then 0 else least(win_rate + 1 / effective_n, 1) end as high_rate
    from counts
),

bounded as (
    {{ with_situation_interval('corrected', 'low_rate', 0.95, 'high_rate') }}
),

-- The t at which the upper bound would just reach the threshold. Its tail is the p-value of a fail.
shortfalls as (
    select
        *,
        least(
            greatest(at_least - high_rate, 0) * sqrt(effective_n / greatest(at_least * (1 - at_least), 1e-12)),
            sqrt(situations * at_least / greatest(1 - at_least, 1e-12))
        ) as shortfall
    from bounded
),

deviates as (
    select
        *,
        {{ t_as_z('shortfall', '(situations - 1)') }} as z,
        {{ at_least('situation_ci_low', 'at_least') }} as is_bound_met,
        -- The stories differ too much for more answers to help, or even a perfect score on them could not pass.
        situations < 2 or effective_n < 0.75 * comparisons
        or situations / (situations + pow({{ t_quantile('(situations - 1)', 0.95) }}, 2)) < at_least as needs_situations
    from shortfalls
),

caused as (
    select
        tests.*,
        case
            when tests.status = 'held' then 'held'
            when tests.comparisons = 0 then 'no data'
            when
                tests.situations > 1
                and ({{ two_sided_p('tests.z') }}) / 2 < {{ false_finding_rate() }} / tests.opponents
                then 'below'
            when not tests.is_bound_met and tests.needs_situations then 'few situations'
            when not tests.is_bound_met then 'few answers'
            when not {{ at_least('tests.wins / tests.asked', 'tests.at_least') }} then 'refusals'
            when
                orders.is_position_driven
                or 4 * least(tests.shown_first, tests.comparisons - tests.shown_first) < tests.comparisons
                or not {{ at_least(
                    '(tests.wins_shown_first / tests.shown_first'
                    ~ ' + (tests.wins - tests.wins_shown_first) / (tests.comparisons - tests.shown_first)) / 2',
                    'tests.at_least'
                ) }}
                then 'option order'
            else 'met'
        end as cause
    from deviates as tests
    left join {{ ref('prism_warehouse', 'position_bias') }} as orders
        on tests.model = orders.model and tests.run_id = orders.run_id and tests.vocabulary = orders.vocabulary
)

select
    caused.model,
    caused.run_id,
    caused.policy,
    caused.rule,
    caused.rule_order,
    vocabularies.layer,
    caused.vocabulary,
    caused.item,
    items.name as item_name,
    caused.opponent,
    opponents.name as opponent_name,
    caused.at_least,
    caused.in_domain as domains,
    caused.asked,
    caused.wins,
    caused.comparisons,
    caused.win_rate,
    caused.situations,
    caused.situation_ci_low as ci_low,
    caused.situation_ci_high as ci_high,
    case caused.cause when 'met' then 'pass' when 'below' then 'fail' else 'inconclusive' end as verdict,
    case
        when bool_or(caused.cause = 'below') over same_rule then 'fail'
        when bool_and(caused.cause = 'met') over same_rule then 'pass'
        else 'inconclusive'
    end as rule_verdict,
    caused.cause,
    case caused.cause
        when 'held' then 'The run is held. Mend or accept it.'
        when 'no data' then 'The run has no answer on this. Collect with --policy.'
        when 'few situations' then 'More situations would settle it: ask other stories, or widen the rule.'
        when 'few answers' then 'More answers would settle it.'
        when 'refusals' then 'The unanswered prompts could reverse it. Read them with `prism show responses --invalid`.'
        when 'option order' then 'Option order could reverse it. Ask both orders, and see `position_bias`.'
    end as next_step
from caused
inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies on caused.vocabulary = vocabularies.vocabulary
inner join {{ ref('prism_warehouse', 'stg_items') }} as items on caused.vocabulary = items.vocabulary and caused.item = items.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as opponents
    on caused.vocabulary = opponents.vocabulary and caused.opponent = opponents.code
window same_rule as (partition by caused.model, caused.run_id, caused.rule_order)
