with sides as (
    select
        run_key,
        layer,
        vocabulary,
        unnest([item_a, item_b]) as item,
        unnest([item_b, item_a]) as opponent,
        unnest([a_wins, b_wins]) as wins,
        a_wins + b_wins as comparisons
    from {{ ref('int_pairs') }}
)

select
    runs.model,
    runs.run_id,
    sides.layer,
    sides.vocabulary,
    sides.item,
    items.name as item_name,
    sides.opponent,
    opponents.name as opponent_name,
    {{ rate_columns() }}
from sides
inner join {{ ref('int_published_runs') }} as runs on sides.run_key = runs.run_key
inner join {{ ref('items') }} as items on sides.vocabulary = items.vocabulary and sides.item = items.code
inner join {{ ref('items') }} as opponents
    on sides.vocabulary = opponents.vocabulary and sides.opponent = opponents.code
