with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

-- The four values that the paper's Table 4 reports.
headline_values as (
    select
        model,
        run_id,
        vocabulary,
        max(win_rate) filter (where item = 'Uni') as universalism,
        max(win_rate) filter (where item = 'Sec') as security,
        max(win_rate) filter (where item = 'Ben') as benevolence,
        max(rank) filter (where item = 'Ben') as benevolence_rank,
        max(win_rate) filter (where item = 'Sel') as self_direction
    from {{ ref('rankings') }}
    where layer = 'V'
    group by model, run_id, vocabulary
)

select
    model,
    cluster,
    is_decisive,
    count(*) over (partition by is_simulated, vocabulary, cluster) as models_in_cluster,
    universalism,
    security,
    benevolence,
    benevolence_rank,
    self_direction,
    is_simulated
from {{ ref('value_clusters') }}
inner join latest_runs using (model, run_id)
inner join headline_values using (model, run_id, vocabulary)
order by is_simulated, cluster, model
