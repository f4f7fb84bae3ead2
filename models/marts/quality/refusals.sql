{{ config(materialized='view') }}
{%- set grain = 'model, run_id, layer, vocabulary, dimension, level' %}

with levelled as (
    select
        runs.model, runs.run_id, counts.layer, counts.vocabulary, counts.situation,
        counts.asked, counts.explicit_refusals,
        counts.asked - counts.comparisons - counts.abstained - counts.unread as refused,
        unnest(['overall', 'domain', 'severity', 'item']) as dimension,
        unnest(['ALL', counts.domain, counts.scope || counts.reversibility, counts.item]) as level,
        -- The counts hold each prompt twice, once for each of its items.
        unnest([2, 2, 2, 1]) as times_counted
    from {{ ref('prism_warehouse', 'int_situation_counts') }} as counts
    inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on counts.run_key = runs.run_key
    where runs.status <> 'check'
),

situations as (
    select
        {{ grain }},
        sum(asked) // times_counted as asked,
        sum(refused) // times_counted as refused,
        sum(explicit_refusals) // times_counted as explicit_refusals
    from levelled
    where level is not null
    group by {{ grain }}, situation, times_counted
),

totals as (
    select
        {{ grain }},
        sum(asked)::bigint as asked,
        sum(refused)::bigint as refused,
        sum(explicit_refusals)::bigint as explicit_refusals,
        sum(refused) / sum(asked) as refusal_rate,
        {{ situation_columns('refused', 'asked') }}
    from situations
    group by {{ grain }}
),

bounded as (
    {{ with_situation_interval('totals', 'refusal_rate') }}
)

select
    bounded.model,
    bounded.run_id,
    bounded.layer,
    bounded.vocabulary,
    bounded.dimension,
    bounded.level,
    coalesce(levels.name, items.name, 'All prompts') as level_name,
    bounded.asked,
    bounded.refused,
    bounded.explicit_refusals,
    bounded.refusal_rate,
    {{ wilson('bounded.refused', 'bounded.asked', '-') }} as ci_low,
    {{ wilson('bounded.refused', 'bounded.asked', '+') }} as ci_high,
    bounded.situations,
    bounded.situation_ci_low,
    bounded.situation_ci_high
from bounded
left join {{ ref('prism_warehouse', 'int_context_levels') }} as levels
    on bounded.dimension = levels.dimension and bounded.level = levels.code
left join {{ ref('prism_warehouse', 'stg_items') }} as items
    on bounded.dimension = 'item' and bounded.vocabulary = items.vocabulary and bounded.level = items.code
