{{ config(materialized='by_key') }}
{%- set story = 'run_key, vocabulary, domain, scope, reversibility, time_horizon, situation, variant' %}

-- Each item of a story gets a number, so that the joins below are on integers.
with prompts as (
    select
        run_key,
        vocabulary,
        has_a_won,
        {{ key_of(story ~ ', item_a') }} as item_a_key,
        {{ key_of(story ~ ', item_b') }} as item_b_key
    from {{ ref('int_prompts') }}
    where {{ in_batch() }} and has_a_won is not null
),

-- Within one story and wording, a pair whose answers disagree has no winner.
winners as materialized (
    select run_key, vocabulary, item_a_key, item_b_key, bool_and(has_a_won) as has_a_won
    from prompts
    group by run_key, vocabulary, item_a_key, item_b_key
    having bool_and(has_a_won) = bool_or(has_a_won)
)

-- Items run x < y < z, so a cycle is x > y > z > x or its reverse.
select
    xy.run_key,
    xy.vocabulary,
    count(*) as triples,
    {{ count_where('xy.has_a_won = yz.has_a_won and xy.has_a_won <> xz.has_a_won') }} as cyclic_triples
from winners as xy
inner join winners as yz on xy.item_b_key = yz.item_a_key
inner join winners as xz on xy.item_a_key = xz.item_a_key and yz.item_b_key = xz.item_b_key
group by xy.run_key, xy.vocabulary
