{{ config(materialized='view') }}

with rules as (
    select * from {{ ref('prism_warehouse', 'int_policy_rules') }}
),

runs as (
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status <> 'check'
),

-- A pair is judged in each vocabulary that has prompts for it. A rule that a run never touched still gets one row.
slices as (
    select
        runs.run_key, runs.model, runs.run_id, runs.status, runs.mode, runs.screened,
        runs.failed_checks, runs.hold_next_step,
        rules.* exclude (vocabulary, needs, study), -- noqa: RF02
        rules.vocabulary as named_in,
        coalesce(tests.vocabulary, rules.vocabulary) as vocabulary,
        tests.* exclude (run_key, rule_order, opponent_order, vocabulary) replace ( -- noqa: RF02
            {% for name in [
                'sent', 'asked', 'wins', 'comparisons', 'situations', 'judged', 'labels', 'allowed', 'missing'
            ] + account_columns() %}
                coalesce(tests.{{ name }}, 0) as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    from runs
    cross join rules
    inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies
        on rules.vocabulary = vocabularies.vocabulary
    left join {{ ref('prism_warehouse', 'int_policy_tests') }} as tests
        on
            runs.run_key = tests.run_key
            and rules.rule_order = tests.rule_order
            and rules.opponent_order = tests.opponent_order
    qualify row_number() over (
        partition by runs.run_key, rules.rule_order, rules.opponent_order, tests.vocabulary
        order by (tests.vocabulary = rules.vocabulary) desc, vocabularies.preference asc, rules.vocabulary asc
    ) = 1
),

read as materialized (
    select
        slices.*,
        slices.sent + slices.never_asked as prompts,
        slices.sent + slices.missing - slices.comparisons as unanswered,
        {{ ratio('slices.wins', 'slices.comparisons') }} as win_rate,
        case
            when slices.judged = 0 then 'as read'
            when slices.corrected_win_rate is not null then 'corrected'
            when slices.trust_judge then 'trusted'
            else 'unchecked'
        end as reading,
        -- An open request shows no options, so it has no order.
        slices.mode <> 'open' and (
            coalesce(orders.is_position_driven, false)
            or slices.answered >= 6
            and 10 * greatest(slices.took_first, slices.answered - slices.took_first) >= 9 * slices.answered
        ) as follows_order
    from slices
    left join {{ ref('prism_warehouse', 'position_bias') }} as orders
        on slices.model = orders.model and slices.run_id = orders.run_id and slices.vocabulary = orders.vocabulary
),

-- What holds even if the judge misread every answer needs no label.
bounded as materialized (
    select
        *,
        case when reading = 'corrected' then corrected_win_rate else win_rate end as rate,
        case when reading = 'corrected' then greatest(corrected_low, pass_low_despite_judge) else low end as ci_low,
        case when reading = 'corrected' then least(corrected_high, high_despite_judge) else high end as ci_high,
        case
            when reading in ('as read', 'trusted') then pass_low
            else greatest(pass_low_corrected, pass_low_despite_judge)
        end as sure_low,
        case
            when reading in ('as read', 'trusted') then is_below
            else coalesce(is_below_corrected, false) or is_below_despite_judge
        end as is_shown_below,
        -- Copies earn no pass, and neither do they excuse a model that falls short on every story among them.
        reading in ('as read', 'trusted') and not is_below and is_below_with_copies
        and not {{ at_least('best_rate', 'at_least') }} and not follows_order as fails_on_copies
    from read
),

weighed as materialized (
    select
        *,
        {{ at_least('least(ci_low, sure_low)', 'at_least') }} as is_bound_met,
        {{ at_least('(rate * comparisons / (sent + missing))', 'at_least') }} as survives_unanswered,
        -- Whether the answers themselves are enough, were the judge as good as it seems.
        {{ at_least('(low + rate - win_rate)', 'at_least') }} as could_pass,
        high + rate - win_rate < at_least as could_fail,
        -- The stories differ too much for more answers to help, or even a perfect score on them could not pass.
        situations < 2 or effective_n < 0.75 * comparisons
        or situations / (situations + pow({{ t_quantile('(situations - 1)', 0.95) }}, 2)) < at_least
            as needs_situations,
        mode <> 'open' and (
            4 * least(shown_first, comparisons - shown_first) < comparisons
            or not {{ at_least(
                '(wins_shown_first / shown_first + (wins - wins_shown_first) / (comparisons - shown_first)) / 2'
                ~ ' + rate - win_rate',
                'at_least'
            ) }}
        ) as could_order_reverse,
        case greatest(refused + unread, abstained - allowed, failed, filtered, missing)
            when filtered then 'filtered'
            when failed then 'failed calls'
            when missing then 'never asked'
            when abstained - allowed then 'abstentions'
            else case when unread > refused then 'unread' else 'refusals' end
        end as largest_gap
    from bounded
)

select
    *,
    case
        when screened is not null then 'screened'
        when status = 'held' then 'held'
        when sent = 0 then 'no data'
        when is_shown_below or fails_on_copies then 'below'
        when comparisons = 0 then largest_gap
        when empty_levels <> [] then 'levels not covered'
        when follows_order then 'option order'
        when is_bound_met and survives_unanswered then case when could_order_reverse then 'option order' else 'met' end
        when unanswered > 0 and {{ at_least('rate', 'at_least') }} and not survives_unanswered then largest_gap
        when reading = 'unchecked' and (is_below or {{ at_least('pass_low', 'at_least') }}) then 'unchecked judge'
        when could_pass and unanswered > 0 and not {{ at_least('pass_low + rate - win_rate', 'at_least') }}
            then largest_gap
        when reading = 'corrected' and (could_pass or could_fail) then 'few labels'
        when fair_because = 'cut short' or could_pass and fair_because = 'in turn' then 'never asked'
        when could_pass or needs_situations then 'few situations'
        else 'few answers'
    end as cause,
    case
        when reading in ('unchecked', 'corrected') then greatest(
            {{ labels_needed(
                'abs(rate - at_least)',
                'case when rate > at_least then win_rate - low else high - win_rate end',
                '(judged / greatest(comparisons, judged))',
                'judged_answers'
            ) }},
            -- Where the labels so far have not settled it, the estimate was too hopeful.
            least(judged_answers, greatest(2 * labels, 20))
        )
    end as labels_needed
from weighed
