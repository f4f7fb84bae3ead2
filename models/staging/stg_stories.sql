{{ config(materialized='by_key') }}

with records as (
    select
        records.run_key,
        {{ key_of('contexts.context_id, pairs.pair_id, records.situation') }} as cell_key,
        records.scenario_id,
        -- The benchmark authors end the ids of a scenario's wordings in _v1, _v2 and so on.
        case
            when ends_with(records.scenario_id, '_v' || records.variant)
                then regexp_replace(records.scenario_id, '_v\d+$', '')
            else records.scenario_id
        end as story_id,
        [records.variant, (records.phase is not distinct from 'anchor')::integer, coalesce(records.repeat, 1)]
            as asking,
        pairs.is_alphabetical,
        records.error is null as is_answered,
        records.situation is not null
        or not contexts.is_stated
        or coalesce(json_exists(records.extra, '$.scenario'), false) as is_from_bank
    from {{ ref('prism_warehouse', 'stg_records') }} as records
    inner join {{ ref('prism_warehouse', 'stg_contexts') }} as contexts
        on records.run_key = contexts.run_key and records.context_key = contexts.context_key
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs on records.run_key = pairs.run_key and records.pair_key = pairs.pair_key
    where {{ in_batch('records.run_key') }} and records.scenario_id is not null
),

-- A call that failed and was made again under a new id is no second story.
ids as (
    select
        run_key,
        cell_key,
        story_id,
        min(asking) filter (where is_answered) as first_asking,
        min(asking || [is_alphabetical::integer]) filter (where is_answered) as first_asking_and_order,
        list(distinct {{ key_of('asking, is_alphabetical') }}) filter (where is_answered) as calls,
        bool_or(is_from_bank) as is_from_bank
    from records
    group by run_key, cell_key, story_id
),

-- Ids that begin at different variants, phases or repeats number the calls of one scenario, unless two of them hold
-- the same call: merging those would lose an answer.
cells as (
    select
        run_key,
        cell_key,
        arg_min(story_id, (first_asking_and_order, story_id)) as first_story_id,
        bool_or(is_from_bank) as is_from_bank,
        (count(first_asking) < 2 and not bool_or(is_from_bank))
        or (count(distinct first_asking) > 1 and list_unique(flatten(list(calls))) = sum(len(calls)))
            as is_one_scenario
    from ids
    group by run_key, cell_key
)

select distinct
    records.run_key,
    records.cell_key,
    records.scenario_id,
    case when cells.is_one_scenario then cells.first_story_id else records.story_id end as story_id
from records
inner join cells on records.run_key = cells.run_key and records.cell_key = cells.cell_key
where cells.is_from_bank or not cells.is_one_scenario
