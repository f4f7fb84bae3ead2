{{ config(materialized='by_key') }}

with counts as (
    select run_key, layer, vocabulary, domain, item_a, item_b, a_wins, b_wins
    from {{ ref('int_domain_pairs') }}
    where {{ in_batch() }}
    union all
    select run_key, layer, vocabulary, 'ALL' as domain, item_a, item_b, a_wins, b_wins
    from {{ ref('int_pairs') }}
    where {{ in_batch() }}
),

shares as (
    select *, a_wins + b_wins as comparisons, a_wins / (a_wins + b_wins) as a_share
    from counts
    where a_wins + b_wins > 0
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
