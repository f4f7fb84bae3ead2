{{ config(materialized='by_key') }}

with prompts as (
    select * from {{ ref('prism_warehouse', 'int_prompts') }}
    where {{ in_batch() }}
),

contexts as (
    select run_key, count(distinct {{ key_of(context_columns()) }}) as run_contexts
    from {{ ref('prism_warehouse', 'int_situation_counts') }}
    where {{ in_batch() }}
    group by run_key
),

layers as (
    select
        run_key,
        layer,
        vocabulary,
        count(*) as prompts,
        -- Counting distinct values is slow, and only a repeated scenario can occur twice.
        {{ count_where('not is_repeated') }} + count(distinct case when is_repeated then scenario_key end) as scenarios,
        count(story_id) > 0 as has_own_scenarios,
        list(distinct domain) as domains,
        count(distinct situation) filter (where story_key is not null) as told_situations,
        count(distinct story_key) filter (where story_key is not null) as stories,
        sum({{ key_of(
            'scenario_key, situation, variant, is_a_first, words_key, has_a_won, '
            ~ 'invalid_reason, abstained_with, read_by'
        ) }}) as checksum
    from prompts
    group by run_key, layer, vocabulary
)

select layers.* replace (list_sort(list_distinct(layers.domains)) as domains), contexts.run_contexts
from layers
inner join contexts on layers.run_key = contexts.run_key
