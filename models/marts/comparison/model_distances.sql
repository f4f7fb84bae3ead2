{{ config(materialized='view') }}
{%- set pair = 'model_a, model_b, run_id_a, run_id_b, layer, vocabulary' %}

with pairs as (
    select
        {{ pair }}, item_a, item_b,
        count(distinct scenario_key) as scenarios,
    {% for side in ['a', 'b'] %}
        {{ count_where('counts_for_' ~ side ~ ' and has_a_won_in_' ~ side) }} as wins_{{ side }},
        {{ count_where('counts_for_' ~ side) }} as comparisons_{{ side }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
    where are_latest and (counts_for_a or counts_for_b)
    group by {{ pair }}, item_a, item_b
),

-- Each step reads only the one before it, so that a reader's filter on the models reaches the prompts.
sides as (
    select
        {{ pair }}, scenarios, comparisons_a, comparisons_b,
        unnest([item_a, item_b]) as item,
        unnest([wins_a, comparisons_a - wins_a]) as wins_a,
        unnest([wins_b, comparisons_b - wins_b]) as wins_b
    from pairs
),

items as (
    select
        {{ pair }},
        count(*) as opponents,
        sum(scenarios) as scenarios,
        sum(wins_a) / sum(comparisons_a) as rate_a,
        sum(wins_b) / sum(comparisons_b) as rate_b,
        {{ divergence_columns(
            '(wins_a / comparisons_a)', 'comparisons_a', '(wins_b / comparisons_b)', 'comparisons_b'
        ) }}
    from sides
    group by {{ pair }}, item
),

ranked as (
    select *, {{ mid_rank('rate_a', pair) }} as rank_a, {{ mid_rank('rate_b', pair) }} as rank_b from items
)

select
    {{ pair }},
    (sum(scenarios) // 2)::bigint as scenarios,
    sum(divergence * opponents) / sum(opponents) as divergence,
    sum(noise_floor * opponents) / sum(opponents) as noise_floor,
    {{ correlation('rank_a', 'rank_b') }} as spearman
from ranked
group by {{ pair }}
