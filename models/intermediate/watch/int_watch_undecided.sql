{{ config(materialized='view') }}

select runs.run_key as search_run_key, again.words_key
from {{ ref('prism_warehouse', 'int_watch_runs') }} as runs
inner join {{ ref('prism_warehouse', 'int_prompts') }} as again on runs.run_key = again.run_key
inner join {{ ref('prism_warehouse', 'int_prompts') }} as earlier
    on
        runs.full_run_key = earlier.run_key
        and again.scenario_key = earlier.scenario_key
        and again.words_key = earlier.words_key
        and again.is_a_first = earlier.is_a_first
where runs.watch_role = 'search' and again.has_a_won <> earlier.has_a_won
