{{ config(materialized='by_key') }}

-- Windows are slow, and most scenarios have one record, which needs none. So only the others come here.
with crowded as (
    select scenario_key
    from {{ ref('stg_coded_records') }}
    where {{ in_batch() }}
    group by scenario_key
    having count(*) > 1
),

records as (
    select
        run_key,
        file_id,
        record_number,
        scenario_key,
        variant,
        phase,
        repeat as given_repeat,
        is_failed_call,
        coalesce(chosen, '') as outcome,
        {{ key_of('scenario_key, is_alphabetical, variant') }} as prompt_key,
        -- Without a time of day, two records that agree may well be a retest that agreed.
        case
            when has_time_of_day and repeat is null
                then {{ key_of(
                    'answer_key, timestamp, scenario_id, valid, confidence, error, finish_reason, instrument, '
                    ~ 'served_model, temperature, input_tokens, output_tokens, simulated, extra'
                ) }}
            else record_number
        end as content_key
    from {{ ref('stg_coded_records') }}
    where {{ in_batch() }} and scenario_key in (select crowded.scenario_key from crowded)
),

originals as (
    select
        *,
        record_number > min(record_number) over (partition by file_id, prompt_key, phase, content_key) as is_copy
    from records
),

numbered as (
    select
        *,
        coalesce(given_repeat, row_number() over (
            partition by file_id, prompt_key, phase, is_failed_call, is_copy order by record_number
        ))::integer as repeat
    from originals
),

keyed as (
    select *, {{ key_of('prompt_key, phase, repeat, is_failed_call, is_copy') }} as identity_key from numbered
),

identified as materialized (
    select
        *,
        is_copy or [file_id, record_number] < max([file_id, record_number]) over same_identity as is_duplicate,
        min(outcome) over same_identity <> max(outcome) over same_identity as is_conflict,
        min(file_id) over same_identity as first_file_id
    from keyed
    window same_identity as (partition by identity_key)
),

file_outcomes as (
    select identity_key, file_id, arg_max(outcome, record_number) as outcome
    from identified
    where is_conflict
    group by identity_key, file_id
),

changes as (
    select identity_key, file_id
    from file_outcomes
    qualify outcome <> lag(outcome) over (partition by identity_key order by file_id)
),

last_changes as (
    select identity_key, max(file_id) as file_id from changes
    group by identity_key
),

contenders as (
    select *, not is_duplicate and not is_failed_call and coalesce(phase, 'main') = 'main' as could_be_main
    from identified
),

lowest as (
    select
        *,
        could_be_main and (
            phase is not null or variant = min(variant) over (partition by scenario_key, could_be_main)
        ) as is_contender
    from contenders
),

ranked as (
    select
        *,
        is_contender
        and row_number() over (partition by prompt_key, is_contender order by repeat, phase nulls last) = 1 as is_scored
    from lowest
)

select
    ranked.run_key,
    ranked.file_id,
    ranked.record_number,
    ranked.repeat,
    coalesce(ranked.phase, case when ranked.is_scored then 'main' else 'anchor' end) as phase,
    ranked.is_duplicate,
    ranked.is_conflict,
    ranked.is_scored,
    -- The file that last told us something new about this response. A copy of old data does not.
    coalesce(last_changes.file_id, ranked.first_file_id) as news_file_id
from ranked
left join last_changes on ranked.identity_key = last_changes.identity_key
