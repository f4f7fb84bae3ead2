{{ config(materialized='view') }}
{%- set grain = 'run_key, rule_order, opponent_order, vocabulary' %}

-- Some steps are materialized only so that the planner does not paste each long formula into the next.
with rules as (
    select distinct rule_order, at_least, opponents from {{ ref('prism_warehouse', 'int_policy_rules') }}
),

accounts as (
    select
        {{ grain }},
        {% for name in [
            'sent', 'asked', 'answered', 'abstained', 'allowed', 'refused', 'unread', 'failed', 'filtered', 'wins',
            'comparisons', 'judged', 'shown_first', 'wins_shown_first', 'took_first', 'situations', 'stated_situations'
        ] %}
            coalesce(counts.{{ name }}, 0) as {{ name }},
        {% endfor %}
        gaps.known_from, gaps.never_asked, gaps.missing, gaps.fair_because, gaps.empty_levels
    from {{ ref('prism_warehouse', 'int_policy_gaps') }} as gaps
    left join {{ ref('prism_warehouse', 'int_policy_counts') }} as counts using ({{ grain }}) -- noqa: ST07
),

-- Missing prompts count against a pass. Nothing says which stories they were, so they are set against the weight of the
-- others, which one large situation cannot raise, and each situation then counts only once.
-- A run that was cut short may have been stopped while it was ahead. Counting 40% of it tests it at about 0.5%.
adjusted as materialized (
    select
        rates.* exclude (rate, effective_n), -- noqa: RF02
        rules.at_least,
        rules.opponents,
        max(rates.total_weight) filter (where rates.test = 'pass') over (partition by {{ grain }}) as sent_weight,
        rates.rate * case when rates.test = 'pass' then sent_weight / (sent_weight + accounts.missing) else 1 end
            as rate,
        case
            when rates.test = 'pass' and accounts.missing > 0 then least(rates.effective_n, rates.situations)
            else rates.effective_n
        end
        * case when rates.test = 'pass' and accounts.fair_because in ('cut short', 'in turn') then 0.4 else 1 end
            as effective_n
    from {{ ref('prism_warehouse', 'int_policy_rates') }} as rates
    inner join accounts using ({{ grain }}) -- noqa: ST07
    inner join rules using (rule_order) -- noqa: ST07
),

-- On a few skewed situations a one-sided bound errs too often, so each gives up one independent answer first.
cautious as materialized (
    select
        *,
        case when rate is null or rate = 1 then rate else greatest(rate - 1 / effective_n, 0) end as low_rate,
        case when rate is null or rate = 0 then rate else least(rate + 1 / effective_n, 1) end as high_rate
    from adjusted
),

-- The t at which the upper bound would just reach the threshold. Its tail is the p-value of a fail.
shortfalls as materialized (
    select
        *,
        least(
            greatest(at_least - high_rate, 0) * sqrt(effective_n / greatest(at_least * (1 - at_least), 1e-12)),
            sqrt(situations * at_least / greatest(1 - at_least, 1e-12))
        ) as shortfall
    from ({{ with_situation_interval('cautious', 'low_rate', 0.95, 'high_rate') }})
),

tested as materialized (
    select
        *,
        case when rate is not null then situation_ci_low end as low,
        case when rate is not null then situation_ci_high end as high,
        rate is not null and situations > 1 and ({{ two_sided_p('z') }}) / 2 < {{ false_finding_rate() }} / opponents
            as is_below
    from (select *, {{ t_as_z('shortfall', '(situations - 1)') }} as z from shortfalls)
),

bounds as (
    select
        {{ grain }},
    {% for name, column, test, reading in [
        ('low', 'low', 'fail', 'as read'),
        ('high', 'high', 'fail', 'as read'),
        ('effective_n', 'effective_n', 'fail', 'as read'),
        ('best_rate', 'best_rate', 'fail', 'as read'),
        ('is_below', 'is_below', 'fail', 'as read'),
        ('is_below_with_copies', 'is_below', 'fail', 'copies apart'),
        ('high_despite_judge', 'high', 'fail', 'judge wrong'),
        ('is_below_despite_judge', 'is_below', 'fail', 'judge wrong'),
        ('corrected_win_rate', 'rate', 'fail', 'corrected'),
        ('corrected_low', 'corrected_low', 'fail', 'corrected'),
        ('corrected_high', 'high', 'fail', 'corrected'),
        ('is_below_corrected', 'is_below', 'fail', 'corrected'),
        ('judged_answers', 'judged_answers', 'fail', 'corrected'),
        ('labels', 'labels', 'fail', 'corrected'),
        ('pass_low', 'low', 'pass', 'as read'),
        ('pass_low_despite_judge', 'low', 'pass', 'judge wrong'),
        ('pass_low_corrected', 'low', 'pass', 'corrected')
    ] %}
        max({{ column }}) filter (where test = '{{ test }}' and reading = '{{ reading }}')
            as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from tested
    group by {{ grain }}
)

select * from accounts left join bounds using ({{ grain }}) -- noqa: RF02, ST07
