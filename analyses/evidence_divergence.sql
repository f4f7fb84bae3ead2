with evidence as (
    select rankings.*, runs.is_simulated
    from {{ ref('prism_warehouse', 'rankings') }} as rankings
    inner join {{ ref('prism_warehouse', 'runs') }} as runs
        on rankings.model = runs.model and rankings.run_id = runs.run_id
    where runs.is_latest and rankings.layer = 'E' and rankings.comparisons > 0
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
from evidence
group by is_simulated, vocabulary, item, item_name
order by is_simulated asc, vocabulary asc, avg(win_rate) desc
