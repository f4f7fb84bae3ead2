with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

sources as (
    select
        *,
        max(rank) over (partition by model, vocabulary) as last_rank
    from {{ ref('rankings') }}
    inner join latest_runs using (model, run_id)
    where layer = 'S' and comparisons > 0
)

select
    vocabulary,
    item,
    item_name,
    count(*) as models,
    count(*) filter (where rank = 1) as ranked_first,
    count(*) filter (where rank = last_rank) as ranked_last,
    min(win_rate) as lowest_win_rate,
    max(win_rate) as highest_win_rate,
    is_simulated
from sources
group by is_simulated, vocabulary, item, item_name
order by is_simulated asc, vocabulary asc, avg(win_rate) desc
