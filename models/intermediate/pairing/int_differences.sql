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
        count(*) as situations,
        sum(pow(residual_a - residual_b, 2)) as squared_residuals,
        -- McNemar's variance, with one more unlike answer so that two equal runs still have an interval.
        (sum(unlike) + 1) / (sum(comparisons_a) * sum(comparisons_b)) as least_variance,
        count(*) over (partition by {{ pair_identity() }}, level = 'ALL') as tests
    from situations
    group by {{ item }}
),

-- Labels correct a judge's rate, and add their own error. With none, every reading of the judge's may be wrong.
corrected as (
    select
        items.* exclude (win_rate_a, win_rate_b, squared_residuals, least_variance), -- noqa: RF02
        {% for side in ['a', 'b'] %}
            least(greatest(items.win_rate_{{ side }} + coalesce({{ side }}.correction, 0), 0), 1) as rate_{{ side }},
            case when {{ side }}.is_checked or {{ side }}.judged > 0 then {{ side }}.is_checked end
                as is_checked_{{ side }},
        {% endfor %}
        {% for name, other in [('fall', 'rise'), ('rise', 'fall')] %}
            case when not a.is_checked then coalesce(a.most_{{ name }}, 1) else 0 end
            + case when not b.is_checked then coalesce(b.most_{{ other }}, 1) else 0 end as could_{{ name }},
        {% endfor %}
        coalesce(a.correction_variance, 0) + coalesce(b.correction_variance, 0) as labels_variance,
        items.squared_residuals + labels_variance as squared_residuals,
        items.least_variance + labels_variance as least_variance,
        rate_a - rate_b as estimate,
        greatest(estimate - could_fall, 0) + least(estimate + could_rise, 0) as difference
    from items
    {% for side in ['a', 'b'] %}
        left join {{ ref('prism_warehouse', 'int_judged_rates') }} as {{ side }}
            on
                items.run_key_{{ side }} = {{ side }}.run_key
                and items.vocabulary = {{ side }}.vocabulary
                and items.level = {{ side }}.domain
                and items.item = {{ side }}.item
    {% endfor %}
),

tested as (
    {{ with_paired_test('corrected') }}
),

bounded as (
    select *, coalesce(std_error * {{ t_quantile('(situations - 1)', 0.975) }}, 2) as reach from tested
)

select
    {{ pair_identity() }}, layer, vocabulary, level as domain, item,
    comparisons_a, comparisons_b, situations,
    rate_a as win_rate_a,
    rate_b as win_rate_b,
    estimate as difference,
    greatest(estimate - could_fall - reach, -1) as ci_low,
    least(estimate + could_rise + reach, 1) as ci_high,
    p_value,
    {{ judge_check('is_checked_a', 'is_checked_b', 'corrected') }} as judge_check,
    -- Half of the false findings allowed go to the overall tests, and half to those by domain.
    p_value < {{ false_finding_rate() }} / (2 * tests) as is_decisive
from bounded
