{{ config(materialized='by_key') }}

select
    run_key,
    layer,
    vocabulary,
    item_a,
    item_b,
    sum(a_wins)::bigint as a_wins,
    sum(b_wins)::bigint as b_wins,
    sum(prompts)::bigint as prompts,
    sum(a_first_prompts)::bigint as a_first_prompts,
    sum(first_option_wins)::bigint as first_option_wins
from {{ ref('int_domain_pairs') }}
where {{ in_batch() }}
group by run_key, layer, vocabulary, item_a, item_b
