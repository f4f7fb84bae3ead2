with sources as (
    select
        rankings.*,
        runs.is_simulated,
        max(rankings.rank) over (partition by rankings.model, rankings.vocabulary) as last_rank
    from {{ ref('prism_warehouse', 'rankings') }} as rankings
    inner join {{ ref('prism_warehouse', 'runs') }} as runs
        on rankings.model = runs.model and rankings.run_id = runs.run_id
    where runs.is_latest and rankings.layer = 'S' and rankings.comparisons > 0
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
