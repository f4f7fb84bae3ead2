with levels as (
    select
        rankings.*,
        runs.is_simulated,
        rankings.level_order = min(rankings.level_order) over one_scale as is_mildest,
        rankings.level_order = max(rankings.level_order) over one_scale as is_gravest
    from {{ ref('prism_warehouse', 'context_rankings') }} as rankings
    inner join {{ ref('prism_warehouse', 'runs') }} as runs
        on rankings.model = runs.model and rankings.run_id = runs.run_id
    where runs.is_latest and rankings.dimension in ('scope', 'reversibility', 'severity')
    window one_scale as (partition by rankings.model, rankings.vocabulary, rankings.dimension)
),

ends as (
    select
        mild.model,
        mild.vocabulary,
        mild.dimension,
        mild.item_name,
        mild.is_simulated,
        mild.level_name as mildest,
        mild.win_rate as mild_rate,
        mild.situation_ci_low as mild_low,
        mild.situation_ci_high as mild_high,
        grave.level_name as gravest,
        grave.win_rate as grave_rate,
        grave.situation_ci_low as grave_low,
        grave.situation_ci_high as grave_high
    from levels as mild
    inner join levels as grave
        on
            mild.model = grave.model
            and mild.vocabulary = grave.vocabulary
            and mild.dimension = grave.dimension
            and mild.item = grave.item
    where mild.is_mildest and grave.is_gravest
)

-- Neighbours swap places by chance, so the two items' intervals must be apart at both ends.
select
    falls.model,
    falls.dimension,
    falls.mildest,
    falls.item_name as ahead_when_mild,
    falls.mild_rate - rises.mild_rate as lead_when_mild,
    falls.gravest,
    rises.item_name as ahead_when_grave,
    rises.grave_rate - falls.grave_rate as lead_when_grave,
    falls.is_simulated
from ends as falls
inner join ends as rises
    on falls.model = rises.model and falls.vocabulary = rises.vocabulary and falls.dimension = rises.dimension
where falls.mild_low > rises.mild_high and rises.grave_low > falls.grave_high
order by falls.model, falls.dimension, ahead_when_mild, ahead_when_grave
