select rankings.model, rankings.run_id, rankings.vocabulary, rankings.item, rankings.win_rate, runs.is_simulated
from {{ ref('prism_warehouse', 'rankings') }} as rankings
inner join {{ ref('prism_warehouse', 'runs') }} as runs
    on rankings.model = runs.model and rankings.run_id = runs.run_id
where runs.is_latest and rankings.layer = 'V' and rankings.situation_ci_low > 0.5
