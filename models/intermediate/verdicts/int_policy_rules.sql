{{ config(materialized='view') }}
{%- set dimensions = ['domain', 'scope', 'reversibility', 'time_horizon'] %}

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
            "domain": ["varchar"], "scope": ["varchar"], "reversibility": ["varchar"], "time_horizon": ["varchar"]
        }]'), max_depth := 2) as entry
    from latest
)

select
    * exclude ({{ dimensions | join(', ') }}),
    {% for name in dimensions %}
        {{ name }} as in_{{ name }},
    {% endfor %}
    count(distinct opponent_order) over (partition by rule_order) as opponents
from entries
