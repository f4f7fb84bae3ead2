{{ config(materialized='view') }}
{%- set factor_types = '"' ~ factors() | join('": "varchar", "') ~ '": "varchar"' %}

with latest as (
    select name, rules from {{ source('decisions', 'policies') }}
    qualify row_number() over (order by decided_at desc) = 1
),

entries as (
    select
        name as policy,
        unnest(from_json(rules, '[{
            "rule": "varchar", "rule_order": "integer", "at_least": "double", "opponent_order": "integer",
            "vocabulary": "varchar", "item": "varchar", "opponent": "varchar",
            {% for name in context_dimensions() %}"{{ name }}": ["varchar"], {% endfor %}
            "needs": [{ {{ factor_types }} }],
            "study": [{
                "model": "varchar", "run_id": "varchar", "condition": "varchar", "problem": "varchar",
                {{ factor_types }}
            }],
            "through_file_id": "integer",
            "allow_tools": ["varchar"], "trust_judge": "boolean", "every_condition": "boolean"
        }]'), max_depth := 2) as entry
    from latest
)

select
    policy, rule, rule_order, at_least, opponent_order, vocabulary, item, opponent,
    {% for name in context_dimensions() %}
        {{ name }} as in_{{ name }},
    {% endfor %}
    coalesce(needs, []) as needs,
    -- A study's own list of runs lapses when a later file is loaded, so that it never hides a newer run.
    case
        when through_file_id >= (select coalesce(max(files.file_id), 0) from {{ source('raw', 'files') }} as files)
            then study
    end as study,
    coalesce(allow_tools, []) as allow_tools,
    coalesce(trust_judge, false) as trust_judge,
    coalesce(every_condition, false) as every_condition,
    count(distinct opponent_order) over (partition by rule_order) as opponents
from entries
