{{ config(materialized='by_key') }}

-- A prompt counts for both of its items, so read it once from each side.
with sides as (
    select
        run_key, layer, vocabulary, {{ context_columns() }}, situation, invalid_reason,
        unnest([item_a, item_b]) as item,
        unnest([has_a_won, not has_a_won]) as has_won
    from {{ ref('prism_warehouse', 'int_prompts') }}
    where {{ in_batch() }}
)

select
    run_key, layer, vocabulary, {{ context_columns() }}, situation, item,
    count(*) as asked,
    count(has_won) as comparisons,
    {{ count_where('has_won') }} as wins,
    {{ count_where("invalid_reason = 'refusal'") }} as explicit_refusals,
    {{ count_where("invalid_reason = 'abstained'") }} as abstained,
    {{ count_where("invalid_reason = 'unread'") }} as unread
from sides
group by run_key, layer, vocabulary, {{ context_columns() }}, situation, item
