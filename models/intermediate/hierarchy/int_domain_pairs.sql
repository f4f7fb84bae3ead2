{{ config(materialized='by_key') }}

select
    run_key,
    layer,
    vocabulary,
    domain,
    item_a,
    item_b,
    {{ total_size('a_won') }} as a_wins,
    {{ total_size('b_won') }} as b_wins,
    {{ total_size('asked') }} as prompts,
    {{ total_size('case when is_a_first then asked else 0 end') }} as a_first_prompts,
    {{ total_size('case when is_a_first then a_won else b_won end') }} as first_option_wins
from {{ ref('int_choices') }}
where {{ in_batch() }}
group by run_key, layer, vocabulary, domain, item_a, item_b
