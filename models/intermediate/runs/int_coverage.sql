{{ config(materialized='by_key') }}

with scenarios as (
    select
        run_key,
        layer,
        vocabulary,
        domain,
        block,
        item_a,
        item_b,
        bit_or(asked) as asked,
        sum({{ key_of('vocabulary, domain, block, item_a, item_b, variant, is_a_first, a_won, b_won') }}) as checksum
    from {{ ref('int_choices') }}
    where {{ in_batch() }}
    group by run_key, layer, vocabulary, domain, block, item_a, item_b
)

select
    run_key,
    layer,
    vocabulary,
    domain,
    block,
    bit_or(asked) as asked,
    {{ total_size('asked') }} as scenarios,
    sum(checksum) as checksum
from scenarios
group by run_key, layer, vocabulary, domain, block
