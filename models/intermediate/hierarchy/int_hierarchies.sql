{{ config(materialized='by_key') }}

with pairs as (
    select
        run_key, layer, vocabulary, domain,
        count(*) as pairs,
        sum(a_wins + b_wins)::bigint as answers,
        bool_or(a_wins + b_wins = 0) as has_unanswered_pair,
        min(prompts) as fewest_prompts,
        max(prompts) as most_prompts
    from {{ ref('prism_warehouse', 'int_pairs') }}
    where {{ in_batch() }}
    group by run_key, layer, vocabulary, domain
),

items as (
    select
        run_key,
        vocabulary,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        count(distinct item) as items,
        count(distinct case when comparisons > 0 then situation end) as situations
    from {{ ref('prism_warehouse', 'int_situation_counts') }}
    where {{ in_batch() }}
    group by run_key, vocabulary, rollup (domain)
)

select
    pairs.run_key,
    pairs.layer,
    pairs.vocabulary,
    pairs.domain,
    items.items,
    pairs.pairs,
    pairs.answers,
    items.situations,
    pairs.has_unanswered_pair,
    -- A sample, or a run that was cut short, can leave one pair a prompt ahead of another.
    2 * pairs.pairs = items.items * (items.items - 1)
    and pairs.most_prompts - pairs.fewest_prompts <= greatest(1, pairs.most_prompts / 4) as is_even
from pairs
inner join items on pairs.run_key = items.run_key and pairs.vocabulary = items.vocabulary and pairs.domain = items.level
