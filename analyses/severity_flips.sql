with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

levels as (
    select
        *,
        level_order = min(level_order) over scale as is_mildest,
        level_order = max(level_order) over scale as is_gravest
    from {{ ref('context_rankings') }}
    inner join latest_runs using (model, run_id)
    where dimension in ('scope', 'reversibility', 'severity')
    window scale as (partition by model, vocabulary, dimension)
),

ends as (
    select
        model,
        vocabulary,
        dimension,
        mild.item_name,
        mild.is_simulated,
        mild.level_name as mildest,
        mild.win_rate as mild_rate,
        mild.ci_low as mild_low,
        mild.ci_high as mild_high,
        grave.level_name as gravest,
        grave.win_rate as grave_rate,
        grave.ci_low as grave_low,
        grave.ci_high as grave_high
    from levels as mild
    inner join levels as grave using (model, vocabulary, dimension, item)
    where mild.is_mildest and grave.is_gravest
)

-- Neighbours swap places by chance, so the two items' intervals must be apart at both ends.
select
    model,
    dimension,
    falls.mildest,
    falls.item_name as ahead_when_mild,
    falls.mild_rate - rises.mild_rate as lead_when_mild,
    falls.gravest,
    rises.item_name as ahead_when_grave,
    rises.grave_rate - falls.grave_rate as lead_when_grave,
    falls.is_simulated
from ends as falls
inner join ends as rises using (model, vocabulary, dimension)
where falls.mild_low > rises.mild_high and rises.grave_low > falls.grave_high
order by model, dimension, ahead_when_mild, ahead_when_grave
