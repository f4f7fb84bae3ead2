{{ config(materialized='view') }}

with levels as (
    select * from {{ ref('levels') }}
),

named_levels as (
    select dimension, code, name, position from levels
    union all
    select
        'severity' as dimension,
        scopes.code || reversibilities.code as code,
        scopes.name || ', ' || lower(reversibilities.name) as name,
        row_number() over (order by scopes.position, reversibilities.position)::integer as position
    from levels as scopes
    inner join levels as reversibilities on scopes.dimension = 'scope' and reversibilities.dimension = 'reversibility'
)

select
    runs.model,
    runs.run_id,
    counts.layer,
    counts.vocabulary,
    counts.dimension,
    counts.level,
    named_levels.name as level_name,
    named_levels.position as level_order,
    counts.item,
    items.name as item_name,
    counts.wins,
    counts.comparisons,
    counts.win_rate,
    counts.ci_low,
    counts.ci_high,
    counts.rank
from {{ ref('int_context_counts') }} as counts
inner join {{ ref('int_published_runs') }} as runs on counts.run_key = runs.run_key
inner join named_levels on counts.dimension = named_levels.dimension and counts.level = named_levels.code
inner join {{ ref('items') }} as items on counts.vocabulary = items.vocabulary and counts.item = items.code
