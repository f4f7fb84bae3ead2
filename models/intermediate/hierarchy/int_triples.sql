{{ config(materialized='by_key') }}

-- Within one variant, a context whose two option orders disagree about a pair has no winner for it.
with winners as (
    select
        run_key,
        layer,
        vocabulary,
        item_a,
        item_b,
        {{ key_of('run_key, vocabulary, domain, block, variant') }} as contexts_key,
        bit_or(a_won) & ~bit_or(b_won) as a_won,
        bit_or(b_won) & ~bit_or(a_won) as b_won
    from {{ ref('int_choices') }}
    where {{ in_batch() }}
    group by run_key, layer, vocabulary, domain, block, variant, item_a, item_b
)

-- Items run x < y < z, so a cycle is x > y > z > x or its reverse.
select
    xy.run_key,
    xy.layer,
    xy.vocabulary,
    {{ total_size('(xy.a_won | xy.b_won) & (yz.a_won | yz.b_won) & (xz.a_won | xz.b_won)') }} as triples,
    {{ total_size('(xy.a_won & yz.a_won & xz.b_won) | (xy.b_won & yz.b_won & xz.a_won)') }} as cyclic_triples
from winners as xy
inner join winners as yz on xy.contexts_key = yz.contexts_key and xy.item_b = yz.item_a
inner join winners as xz on xy.contexts_key = xz.contexts_key and xy.item_a = xz.item_a and yz.item_b = xz.item_b
group by xy.run_key, xy.layer, xy.vocabulary
