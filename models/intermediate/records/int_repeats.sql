{{ config(materialized='by_key') }}

with all_records as materialized (
    select
        run_key,
        file_id,
        record_number,
        {{ key_of('run_key, scenario_key') }} as run_scenario_key,
        {{ key_of('run_key, scenario_key, is_alphabetical, variant') }} as prompt_key,
        variant,
        phase,
        repeat as given_repeat,
        is_failed_call,
        chosen is not null as has_chosen,
        coalesce(chosen, ' ' || abstained_with, '') as outcome,
        -- A record that numbers itself, or has no time of day, is never taken for a copy.
        case when has_time_of_day and repeat is null then timestamp end as moment,
        {{ key_of(
            'answer_key, scenario_id, valid, confidence, error, finish_reason, instrument, '
            ~ 'served_model, temperature, input_tokens, output_tokens, simulated, extra'
        ) }} as content_key
    from {{ ref('prism_warehouse', 'stg_coded_records') }}
    where {{ in_batch() }}
),

-- Windows are slow, and most scenarios have one record, which needs none. So only the others go on.
repeated_scenarios as (
    select run_scenario_key from all_records
    group by run_scenario_key
    having count(*) > 1
),

records as materialized (
    select * from all_records
    where run_scenario_key in (select repeated_scenarios.run_scenario_key from repeated_scenarios)
),

-- Step 1: a line that was written twice is a copy, but only a timestamp that dates single calls can show it.
same_moment as (
    select run_key, file_id, moment, count(distinct content_key) > 1 as is_retest
    from records
    where moment is not null and not is_failed_call
    group by run_key, file_id, prompt_key, phase, moment
    having count(*) > 1
),

-- Two different answers to a prompt at one moment prove that a file's clock is too coarse for that.
files_with_fine_clocks as (
    select run_key, file_id from same_moment
    group by run_key, file_id
    having not bool_or(is_retest)
),

single_call_moments as (
    select stamped.run_key, stamped.file_id, stamped.timestamp as moment
    from {{ ref('prism_warehouse', 'stg_records') }} as stamped
    inner join files_with_fine_clocks as files on stamped.run_key = files.run_key and stamped.file_id = files.file_id
    where {{ in_batch('stamped.run_key') }}
    group by stamped.run_key, stamped.file_id, stamped.timestamp
    -- A few calls can share a second. More than one in twenty share a batch.
    qualify
        count(distinct {{ key_of('stamped.context_key, stamped.pair_key, stamped.variant, stamped.scenario_id') }})
        <= greatest(1, sum(count(*)) over (partition by stamped.run_key, stamped.file_id) / 20)
),

copies as (
    select records.file_id, records.record_number
    from records
    inner join single_call_moments as moments
        on records.run_key = moments.run_key and records.file_id = moments.file_id and records.moment = moments.moment
    qualify records.record_number > min(records.record_number) over (
        partition by records.file_id, records.prompt_key, records.phase, records.moment, records.content_key
    )
),

originals as (
    select records.*, copies.file_id is not null as is_copy
    from records
    left join copies on records.file_id = copies.file_id and records.record_number = copies.record_number
),

-- Step 2: records that agree in prompt, phase and repeat are one response, and the last one stands.
numbered as (
    select
        *,
        coalesce(given_repeat, row_number() over (
            partition by file_id, prompt_key, phase, is_failed_call, is_copy order by record_number
        ))::integer as repeat
    from originals
),

keyed as materialized (
    select
        *,
        {{ key_of('prompt_key, phase, repeat, is_failed_call, is_copy') }} as response_key,
        (file_id::bigint << 32) + record_number as place
    from numbered
),

responses as (
    select
        response_key,
        max(place) as last_place,
        min(outcome) <> max(outcome) as is_conflict,
        min(file_id) as first_file_id
    from keyed
    group by response_key
),

identified as materialized (
    select
        keyed.*,
        keyed.is_copy or keyed.place < responses.last_place as is_duplicate,
        responses.is_conflict,
        responses.first_file_id
    from keyed
    inner join responses on keyed.response_key = responses.response_key
),

file_outcomes as (
    select response_key, file_id, arg_max(outcome, record_number) as outcome
    from identified
    where is_conflict
    group by response_key, file_id
),

changes as (
    select response_key, file_id
    from file_outcomes
    qualify outcome <> lag(outcome) over (partition by response_key order by file_id)
),

last_changes as (
    select response_key, max(file_id) as file_id from changes
    group by response_key
),

-- Step 3: each main prompt's first response is scored. Where no phase is given, the lowest variant is main.
standing as (
    select *, not is_duplicate and not is_failed_call and coalesce(phase, 'main') = 'main' as could_be_main
    from identified
),

phased as (
    select
        *,
        could_be_main and (
            phase is not null or variant = min(variant) over (partition by run_scenario_key, could_be_main)
        ) as is_main_prompt
    from standing
),

scored as (
    select
        *,
        is_main_prompt
        and row_number() over (partition by prompt_key, is_main_prompt order by repeat, phase nulls last) = 1
            as is_scored
    from phased
)

select
    scored.run_key,
    scored.file_id,
    scored.record_number,
    scored.response_key,
    scored.repeat,
    coalesce(scored.phase, case when scored.is_scored then 'main' else 'anchor' end) as phase,
    scored.is_duplicate,
    scored.is_conflict,
    scored.is_scored,
    coalesce(
        scored.prompt_key = min(case when scored.is_scored and scored.has_chosen then scored.prompt_key end)
            over (partition by scored.run_scenario_key),
        false
    ) as stands_for_scenario,
    coalesce(last_changes.file_id, scored.first_file_id) as last_changed_in_file_id
from scored
left join last_changes on scored.response_key = last_changes.response_key
