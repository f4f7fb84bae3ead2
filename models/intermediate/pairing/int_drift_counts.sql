{{ config(materialized='by_key', meta={'driver': 'int_drift_comparisons', 'key': 'comparison_key'}) }}
-- The driver lists the keys to build, so it must be built first.
-- depends_on: {{ ref('prism_warehouse', 'int_drift_comparisons') }}
{% set is_answered_now, was_answered = 'has_a_won_in_a is not null', 'has_a_won_in_b is not null' %}
{%- set is_refused_now, was_refused = is_fault('invalid_reason_in_a'), is_fault('invalid_reason_in_b') %}

-- Run a is the later one. Only the same prompt gives a match, but any shared scenario makes two runs comparable.
with pair_changes as materialized (
    select
        comparison_key, layer, vocabulary, domain, item_a, item_b,
        abstained_with_in_a as tool_now,
        abstained_with_in_b as tool_before,
        bool_or(counts_for_a) as is_shared,
    {% for name, condition in [
        ('asked', 'true'),
        ('matched', is_answered_now ~ ' and ' ~ was_answered),
        ('a_wins', 'has_a_won_in_a and ' ~ was_answered),
        ('to_a', 'has_a_won_in_a and not has_a_won_in_b'),
        ('to_b', 'has_a_won_in_b and not has_a_won_in_a'),
        ('refused', is_refused_now),
        ('newly_refused', is_refused_now ~ ' and not ' ~ was_refused),
        ('newly_answered', was_refused ~ ' and not ' ~ is_refused_now)
    ] %}
        {{ count_where('is_same_prompt and ' ~ condition) }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
    where
        {{ pair_in_batch() }} and model_a = model_b
        -- Nothing is known yet about an answer that waits for its judge.
        and invalid_reason_in_a is distinct from 'unread' and invalid_reason_in_b is distinct from 'unread'
    group by comparison_key, layer, vocabulary, domain, item_a, item_b, abstained_with_in_a, abstained_with_in_b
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

-- Each way in which either run abstained. Null stands for all of them together.
tools as (
    select distinct comparison_key, unnest([tool_now, tool_before, null]) as tool
    from pair_changes
    where coalesce(tool_now, tool_before) is not null
),

abstaining as (
    select
        changes.comparison_key, changes.domain, changes.asked, tools.tool,
        coalesce(changes.tool_now = coalesce(tools.tool, changes.tool_now), false) as does_now,
        coalesce(changes.tool_before = coalesce(tools.tool, changes.tool_before), false) as did_before
    from pair_changes as changes
    inner join tools on changes.comparison_key = tools.comparison_key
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

    union all by name
    select
        comparison_key,
        'refusals' as subject,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        sum(asked)::bigint as matched,
        sum(refused)::bigint as hits,
        sum(newly_refused)::bigint as gained,
        sum(newly_answered)::bigint as lost
    from pair_changes
    group by comparison_key, rollup (domain)

    union all by name
    select
        comparison_key,
        'abstentions' as subject,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        tool as item,
        sum(asked)::bigint as matched,
        sum(case when does_now then asked else 0 end)::bigint as hits,
        sum(case when does_now and not did_before then asked else 0 end)::bigint as gained,
        sum(case when did_before and not does_now then asked else 0 end)::bigint as lost
    from abstaining
    group by comparison_key, tool, rollup (domain)
)

select comparison_key, subject, layer, vocabulary, level as domain, item, opponents, matched, hits, gained, lost
from counts
where level is not null -- an unstated domain counts only overall
