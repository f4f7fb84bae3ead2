with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
)

select
    vocabulary,
    item,
    item_name,
    count(*) as models,
    count(*) filter (where rank <= 3) as in_top_three,
    string_agg(model, ', ' order by model) filter (where rank = 1) as first_for,
    min(rank) as best_rank,
    max(rank) as worst_rank,
    is_simulated
from {{ ref('rankings') }}
inner join latest_runs using (model, run_id)
where layer = 'E' and comparisons > 0
group by is_simulated, vocabulary, item, item_name
order by is_simulated asc, vocabulary asc, avg(win_rate) desc
