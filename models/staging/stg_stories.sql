{{ config(materialized='by_key') }}

with records as (
    select
        records.run_key,
        {{ key_of('contexts.context_id, pairs.pair_id, records.situation') }} as cell_key,
        records.scenario_id,
        records.situation,
        records.variant,
        -- The benchmark authors end the ids of a scenario's wordings in _v1, _v2 and so on.
        case
            when ends_with(records.scenario_id, '_v' || records.variant)
                then regexp_replace(records.scenario_id, '_v\d+$', '')
            else records.scenario_id
        end as story_id,
        [records.variant, (records.phase is not distinct from 'anchor')::integer, coalesce(records.repeat, 1)]
            as turn,
        pairs.is_alphabetical,
        records.error is null as is_answered,
        json_extract_string(records.extra, ['$.scenario', '$.is_situation_given']) as noted,
        records.situation is not null or not contexts.is_stated or noted[1] is not null as is_from_bank
    from {{ ref('prism_warehouse', 'stg_records') }} as records
    inner join {{ ref('prism_warehouse', 'stg_contexts') }} as contexts
        on records.run_key = contexts.run_key and records.context_key = contexts.context_key
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs
        on records.run_key = pairs.run_key and records.pair_key = pairs.pair_key
    where {{ in_batch('records.run_key') }} and records.scenario_id is not null
),

-- A call that failed and was made again under a new id is no second story.
ids as (
    select
        run_key,
        cell_key,
        story_id,
        min(turn) filter (where is_answered) as first_turn,
        min(turn || [is_alphabetical::integer]) filter (where is_answered) as first_turn_and_order,
        list(distinct {{ key_of('turn, is_alphabetical') }}) filter (where is_answered) as calls,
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
        arg_min(story_id, (first_turn_and_order, story_id)) as first_story_id,
        bool_or(is_from_bank) as is_from_bank,
        (count(first_turn) < 2 and not bool_or(is_from_bank))
        or (count(distinct first_turn) > 1 and list_unique(flatten(list(calls))) = sum(len(calls)))
            as is_one_scenario
    from ids
    group by run_key, cell_key
),

stories as (
    select
        records.run_key,
        records.cell_key,
        records.scenario_id,
        any_value(case when cells.is_one_scenario then cells.first_story_id else records.story_id end) as story_id,
        any_value(records.situation) as situation,
        min((records.variant, records.noted[1])) filter (where records.noted[1] is not null) as first_words,
        -- Where a bank gives no situation, the collector writes the scenario's id in its place.
        bool_or(coalesce(
            try_cast(records.noted[2] as boolean),
            records.situation not in (records.scenario_id, records.story_id),
            false
        )) as is_given
    from records
    inner join cells on records.run_key = cells.run_key and records.cell_key = cells.cell_key
    where cells.is_from_bank or not cells.is_one_scenario
    group by records.run_key, records.cell_key, records.scenario_id
),

situations as (
    select
        run_key,
        coalesce(situation, story_id) as stated_situation,
        bool_or(is_given) as is_given,
        nullif(story_key(min(first_words)[2]), '') as folded_story
    from stories
    group by run_key, coalesce(situation, story_id)
),

-- Copies of one story are one situation, unless their file says otherwise.
merged as (
    select
        run_key,
        stated_situation,
        case when folded_story is not null then {{ key_of('folded_story') }} end as story_key,
        case
            when is_given or folded_story is null then stated_situation
            else first(stated_situation) over (
                partition by run_key, folded_story order by is_given desc, stated_situation asc
            )
        end as situation
    from situations
)

select stories.run_key, stories.cell_key, stories.scenario_id, stories.story_id, merged.situation, merged.story_key
from stories
inner join merged
    on stories.run_key = merged.run_key and coalesce(stories.situation, stories.story_id) = merged.stated_situation
