{{ config(materialized='by_key') }}

-- A scenario can be asked in several variants and both orders. Its prompts' sets are kept side by side.
select
    run_key,
    layer,
    vocabulary,
    domain,
    item_a,
    item_b,
    {{ key_of('vocabulary, domain, block, item_a, item_b') }} as scenarios_key,
    bit_or(a_won | b_won) as answered,
    list(a_won) as a_won,
    list(b_won) as b_won
from {{ ref('int_choices') }}
where {{ in_batch() }}
group by run_key, layer, vocabulary, domain, block, item_a, item_b
