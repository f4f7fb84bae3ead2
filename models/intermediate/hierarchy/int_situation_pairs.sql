{{ config(materialized='by_key') }}

select
    run_key, layer, vocabulary, domain, situation, item_a, item_b,
    {{ count_where('has_a_won') }} as a_wins,
    {{ count_where('not has_a_won') }} as b_wins,
    count(*) as prompts,
    {{ count_where('is_a_first') }} as a_first_prompts,
    {{ count_where('has_a_won = is_a_first') }} as first_option_wins
from {{ ref('prism_warehouse', 'int_prompts') }}
where {{ in_batch() }}
group by run_key, layer, vocabulary, domain, situation, item_a, item_b
