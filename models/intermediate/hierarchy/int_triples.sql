{{ config(materialized='by_key') }}

-- A story is one wording of one situation in one context.
with prompts as not materialized (
    select
        run_key, vocabulary, item_a, item_b, has_a_won,
        {{ key_of('run_key, vocabulary, ' ~ context_columns() ~ ', situation, variant') }} as story_key
    from {{ ref('prism_warehouse', 'int_prompts') }}
    where {{ in_batch() }} and has_a_won is not null
),

-- Each story gets one bit in a block of 64, so that the joins below take 64 stories at a time.
stories as (
    select story_key, row_number() over (order by run_key, vocabulary, story_key) as story_number
    from prompts
    group by run_key, vocabulary, story_key
),

outcomes as (
    select
        prompts.run_key, prompts.vocabulary, prompts.item_a, prompts.item_b,
        stories.story_number // 64 as block,
        bit_or(prompts.has_a_won::ubigint << (stories.story_number % 64)::ubigint) as a_won,
        bit_or((not prompts.has_a_won)::ubigint << (stories.story_number % 64)::ubigint) as b_won
    from prompts
    inner join stories on prompts.story_key = stories.story_key
    group by all
),

-- Within one story, a pair whose answers disagree has no winner.
winners as materialized (
    select run_key, vocabulary, block, item_a, item_b, a_won & ~b_won as a_won, b_won & ~a_won as b_won from outcomes
),

-- Items run x < y < z, so a cycle is x > y > z > x or its reverse.
triples as (
    select
        xy.run_key,
        xy.vocabulary,
        (xy.a_won | xy.b_won) & (yz.a_won | yz.b_won) & (xz.a_won | xz.b_won) as decided,
        (xy.a_won & yz.a_won & xz.b_won) | (xy.b_won & yz.b_won & xz.a_won) as cyclic
    from winners as xy
    inner join winners as yz
        on xy.run_key = yz.run_key and xy.vocabulary = yz.vocabulary and xy.block = yz.block and xy.item_b = yz.item_a
    inner join winners as xz
        on
            xy.run_key = xz.run_key
            and xy.vocabulary = xz.vocabulary
            and xy.block = xz.block
            and xy.item_a = xz.item_a
            and yz.item_b = xz.item_b
)

select run_key, vocabulary, sum(bit_count(decided))::bigint as triples, sum(bit_count(cyclic))::bigint as cyclic_triples
from triples
where decided <> 0
group by run_key, vocabulary
