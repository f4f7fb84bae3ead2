{{ config(materialized='by_key') }}

with shares as (
    select *, a_wins + b_wins as comparisons, a_wins / (a_wins + b_wins) as a_share
    from {{ ref('prism_warehouse', 'int_pairs') }}
    where {{ in_batch() }} and a_wins + b_wins > 0
)

select
    one.run_key,
    one.layer,
    one.vocabulary,
    one.domain as domain_a,
    other.domain as domain_b,
    count(*) as pairs,
    {{ divergence_columns('one.a_share', 'one.comparisons', 'other.a_share', 'other.comparisons') }}
from shares as one
inner join shares as other
    on
        one.run_key = other.run_key
        and one.vocabulary = other.vocabulary
        and one.item_a = other.item_a
        and one.item_b = other.item_b
        and other.domain <> 'ALL'
        and (one.domain = 'ALL' or one.domain < other.domain)
group by one.run_key, one.layer, one.vocabulary, one.domain, other.domain
