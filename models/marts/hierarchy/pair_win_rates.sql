with sides as (
    select
        run_key,
        layer,
        vocabulary,
        situations,
        effective_n,
        unnest([item_a, item_b]) as item,
        unnest([item_b, item_a]) as opponent,
        unnest([a_wins, b_wins]) as wins,
        a_wins + b_wins as comparisons
    from {{ ref('prism_warehouse', 'int_pairs') }}
    where domain = 'ALL'
),

bounded as (
    {{ with_situation_interval('sides', ratio('wins', 'comparisons')) }}
)

select
    runs.model,
    runs.run_id,
    bounded.layer,
    bounded.vocabulary,
    bounded.item,
    items.name as item_name,
    bounded.opponent,
    opponents.name as opponent_name,
    {{ rate_columns() }},
    bounded.situations,
    bounded.situation_ci_low,
    bounded.situation_ci_high
from bounded
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on bounded.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on bounded.vocabulary = items.vocabulary and bounded.item = items.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as opponents
    on bounded.vocabulary = opponents.vocabulary and bounded.opponent = opponents.code
