-- Reconciles the tally of responses with the counts by item, and with the separate count by pair.
with expected as (
    select runs.model, runs.run_id, sum(tallies.scored) as wins
    from {{ ref('prism_warehouse', 'int_tallies') }} as tallies
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on tallies.run_key = runs.run_key
    group by runs.model, runs.run_id
),

counted as (
    select model, run_id, 'overall' as dimension, sum(wins) as wins, sum(comparisons) as comparisons
    from {{ ref('prism_warehouse', 'rankings') }}
    group by model, run_id
    union all
    select model, run_id, 'pair' as dimension, sum(wins) as wins, sum(comparisons) as comparisons
    from {{ ref('prism_warehouse', 'pair_win_rates') }}
    group by model, run_id
)

select counted.*, expected.wins as expected_wins
from counted
full join expected on counted.model = expected.model and counted.run_id = expected.run_id
where
    coalesce(counted.wins, 0) is distinct from expected.wins
    or counted.comparisons <> 2 * counted.wins
