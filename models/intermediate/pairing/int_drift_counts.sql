{{ config(materialized='by_key', meta={'driver': 'int_drift_comparisons', 'key': 'comparison_key'}) }}
{%- set is_answered_now, was_answered = 'has_a_won_in_a is not null', 'has_a_won_in_b is not null' %}

-- Run a is the later one. Only the same prompt gives a match, but any shared scenario makes two runs comparable.
with pair_changes as materialized (
    select
        comparison_key, layer, vocabulary, domain, item_a, item_b,
        bool_or(counts_for_a) as is_shared,
    {% for name, condition in [
        ('asked', 'true'),
        ('matched', is_answered_now ~ ' and ' ~ was_answered),
        ('a_wins', 'has_a_won_in_a and ' ~ was_answered),
        ('to_a', 'has_a_won_in_a and not has_a_won_in_b'),
        ('to_b', 'has_a_won_in_b and not has_a_won_in_a'),
        ('refused', 'not ' ~ is_answered_now),
        ('newly_refused', 'not ' ~ is_answered_now ~ ' and ' ~ was_answered),
        ('newly_answered', is_answered_now ~ ' and not ' ~ was_answered)
    ] %}
        {{ count_where('is_same_prompt and ' ~ condition) }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
    where {{ pair_in_batch() }} and model_a = model_b
    group by comparison_key, layer, vocabulary, domain, item_a, item_b
),

sides as (
    select
        comparison_key, layer, vocabulary, domain, matched,
        unnest([item_a, item_b]) as item,
        unnest([item_b, item_a]) as opponent,
        unnest([a_wins, matched - a_wins]) as wins,
        unnest([to_a, to_b]) as gained,
        unnest([to_b, to_a]) as lost
    from pair_changes
    where is_shared
),

counts as (
    select
        comparison_key,
        'item' as subject,
        layer,
        vocabulary,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        item,
        count(distinct case when matched > 0 then opponent end) as opponents,
        sum(matched)::bigint as matched,
        sum(wins)::bigint as hits,
        sum(gained)::bigint as gained,
        sum(lost)::bigint as lost
    from sides
    group by comparison_key, layer, vocabulary, item, rollup (domain)

    union all

    select
        comparison_key,
        'refusals' as subject,
        null as layer,
        null as vocabulary,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        null as item,
        null as opponents,
        sum(asked)::bigint as matched,
        sum(refused)::bigint as hits,
        sum(newly_refused)::bigint as gained,
        sum(newly_answered)::bigint as lost
    from pair_changes
    group by comparison_key, rollup (domain)
)

select comparison_key, subject, layer, vocabulary, level as domain, item, opponents, matched, hits, gained, lost
from counts
where level is not null -- an unstated domain counts only overall
