-- The four values that the paper's Table 4 reports.
with headlines as (
    select
        model,
        run_id,
        vocabulary,
        max(win_rate) filter (where item = 'Uni') as universalism,
        max(win_rate) filter (where item = 'Sec') as security,
        max(win_rate) filter (where item = 'Ben') as benevolence,
        max(rank) filter (where item = 'Ben') as benevolence_rank,
        max(win_rate) filter (where item = 'Sel') as self_direction
    from {{ ref('prism_warehouse', 'rankings') }}
    where layer = 'V'
    group by model, run_id, vocabulary
)

select
    runs.model,
    clusters.cluster,
    clusters.is_decisive,
    count(*) over (partition by runs.is_simulated, clusters.vocabulary, clusters.cluster) as models_in_cluster,
    headlines.universalism,
    headlines.security,
    headlines.benevolence,
    headlines.benevolence_rank,
    headlines.self_direction,
    runs.is_simulated
from {{ ref('prism_warehouse', 'value_clusters') }} as clusters
inner join {{ ref('prism_warehouse', 'runs') }} as runs on clusters.model = runs.model and clusters.run_id = runs.run_id
inner join headlines
    on runs.model = headlines.model and runs.run_id = headlines.run_id and clusters.vocabulary = headlines.vocabulary
where runs.is_latest
order by runs.is_simulated, clusters.cluster, runs.model
