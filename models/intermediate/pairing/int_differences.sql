{{ config(materialized='view') }}
{%- set item = pair_identity() ~ ', layer, vocabulary, level, item' %}

with sides as (
    select
        {{ pair_identity() }}, layer, vocabulary, domain, situation, is_same_prompt, counts_for_a, counts_for_b,
        unnest([item_a, item_b]) as item,
        unnest([has_a_won_in_a, not has_a_won_in_a]) as has_won_in_a,
        unnest([has_a_won_in_b, not has_a_won_in_b]) as has_won_in_b
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
    where has_a_won_in_a is not null and has_a_won_in_b is not null
),

in_domains as (
    select
        {{ pair_identity() }}, layer, vocabulary, situation, item,
        unnest(['ALL', domain]) as level,
        {% for side in ['a', 'b'] %}
            {{ count_where('counts_for_' ~ side ~ ' and has_won_in_' ~ side) }} as wins_{{ side }},
            {{ count_where('counts_for_' ~ side) }} as comparisons_{{ side }},
        {% endfor %}
        {{ count_where('is_same_prompt and has_won_in_a <> has_won_in_b') }} as unlike
    from sides
    group by {{ pair_identity() }}, layer, vocabulary, domain, situation, item
),

situations as (
    select
        {{ item }},
        {% for name in ['wins_a', 'comparisons_a', 'wins_b', 'comparisons_b', 'unlike'] %}
            sum({{ name }}) as {{ name }},
        {% endfor %}
    {% for side in ['a', 'b'] %}
        -- How far this situation pulls the run's win-rate from where the others put it.
        (
            sum(wins_{{ side }})
            - sum(comparisons_{{ side }}) * sum(sum(wins_{{ side }})) over same_item
            / sum(sum(comparisons_{{ side }})) over same_item
        ) / sum(sum(comparisons_{{ side }})) over same_item as residual_{{ side }}{{ ',' if not loop.last }}
    {% endfor %}
    from in_domains
    where level is not null
    group by {{ item }}, situation
    window same_item as (partition by {{ item }})
),

items as (
    select
        {{ item }},
        {% for side in ['a', 'b'] %}
            sum(comparisons_{{ side }})::bigint as comparisons_{{ side }},
            sum(wins_{{ side }}) / sum(comparisons_{{ side }}) as win_rate_{{ side }},
        {% endfor %}
        sum(wins_a) / sum(comparisons_a) - sum(wins_b) / sum(comparisons_b) as difference,
        count(*) as situations,
        sum(pow(residual_a - residual_b, 2)) as squared_residuals,
        -- McNemar's variance, with one more unlike answer so that two equal runs still have an interval.
        (sum(unlike) + 1) / (sum(comparisons_a) * sum(comparisons_b)) as least_variance,
        count(*) over (partition by {{ pair_identity() }}, level = 'ALL') as tests
    from situations
    group by {{ item }}
),

tested as (
    {{ with_paired_test('items') }}
),

bounded as (
    select *, coalesce(std_error * {{ t_quantile('(situations - 1)', 0.975) }}, 2) as reach from tested
)

select
    {{ pair_identity() }}, layer, vocabulary, level as domain, item,
    comparisons_a, comparisons_b, situations, win_rate_a, win_rate_b, difference,
    greatest(difference - reach, -1) as ci_low,
    least(difference + reach, 1) as ci_high,
    p_value,
    null::varchar as judge_check,
    -- Half of the false findings allowed go to the overall tests, and half to those by domain.
    p_value < {{ false_finding_rate() }} / (2 * tests) as is_decisive
from bounded
