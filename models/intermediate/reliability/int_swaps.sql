{{ config(materialized='by_key') }}

with swapped as (
    select run_key, layer, vocabulary, min(swap_vote) = max(swap_vote) as has_stayed
    from {{ ref('prism_warehouse', 'int_prompt_answers') }}
    where {{ in_batch() }} and swap_vote is not null
    group by run_key, layer, vocabulary, scenario_key, variant
    having count(*) = 2
)

select run_key, layer, vocabulary, {{ count_where('has_stayed') }} as stayed, count(*) as swaps
from swapped
group by run_key, layer, vocabulary
