{{ config(materialized='by_key') }}

with scored as (
    select
        *,
        least(option_a, option_b) as item_a,
        greatest(option_a, option_b) as item_b,
        option_a < option_b as is_a_first,
        cell // 60 as block,
        cell % 60 as bit_number
    from {{ ref('int_records') }}
    where {{ in_batch() }} and is_scored and invalid_reason is distinct from 'unknown_code'
)

select
    run_key,
    layer,
    vocabulary,
    domain,
    block,
    item_a,
    item_b,
    variant,
    is_a_first,
    {{ set_of('bit_number') }} as asked,
    {{ set_of('bit_number', 'chosen = item_a') }} as a_won,
    {{ set_of('bit_number', 'chosen = item_b') }} as b_won
from scored
group by run_key, layer, vocabulary, domain, block, item_a, item_b, variant, is_a_first
