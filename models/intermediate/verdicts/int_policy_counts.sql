{{ config(materialized='view') }}
{%- set grain = 'model, run_id, status, rule_order, opponent_order, vocabulary' %}

with prompts as (
    select
        runs.model, runs.run_id, runs.status, rules.rule_order, rules.opponent_order, rules.vocabulary,
        prompts.situation,
        prompts.chosen = rules.item as has_won,
        (prompts.item_a = rules.item) = prompts.is_a_first as is_first,
        true as is_asked
    from {{ ref('prism_warehouse', 'int_runs') }} as runs
    inner join {{ ref('prism_warehouse', 'int_prompts') }} as prompts on runs.run_key = prompts.run_key
    inner join {{ ref('prism_warehouse', 'int_policy_rules') }} as rules
        on
            prompts.vocabulary = rules.vocabulary
            and prompts.item_a = least(rules.item, rules.opponent)
            and prompts.item_b = greatest(rules.item, rules.opponent)
    where
        runs.status <> 'check'
        {% for name in ['domain', 'scope', 'reversibility', 'time_horizon'] %}
            and (rules.in_{{ name }} is null or list_contains(rules.in_{{ name }}, prompts.{{ name }}))
        {% endfor %}

    -- A rule that a run never touched still gets its row.
    union all by name
    select runs.model, runs.run_id, runs.status, rules.rule_order, rules.opponent_order, rules.vocabulary
    from {{ ref('prism_warehouse', 'int_runs') }} as runs
    cross join {{ ref('prism_warehouse', 'int_policy_rules') }} as rules
    where runs.status <> 'check'
),

situations as (
    select
        {{ grain }},
        count(is_asked) as asked,
        count(has_won) as comparisons,
        {{ count_where('has_won') }} as wins,
        {{ count_where('is_first and has_won is not null') }} as shown_first,
        {{ count_where('is_first and has_won') }} as wins_shown_first
    from prompts
    group by {{ grain }}, situation
)

select
    {{ grain }},
    {% for name in ['asked', 'comparisons', 'wins', 'shown_first', 'wins_shown_first'] %}
        sum({{ name }})::bigint as {{ name }},
    {% endfor %}
    {{ situation_columns('wins', 'comparisons') }}
from situations
group by {{ grain }}
