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

identified as (
    select
        *,
        is_copy or [file_id, record_number] < max([file_id, record_number]) over same_identity as is_duplicate,
        min(outcome) over same_identity <> max(outcome) over same_identity as is_conflict,
        min(file_id) over same_identity as first_file_id
    from numbered
    window same_identity as (partition by prompt_key, phase, repeat, is_failed_call, is_copy)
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
    run_key,
    file_id,
    record_number,
    repeat,
    coalesce(phase, case when is_scored then 'main' else 'anchor' end) as phase,
    is_duplicate,
    is_conflict,
    is_scored,
    -- The file that last told us something new about this response. A copy of old data does not.
    case when is_conflict then file_id else first_file_id end as news_file_id
from ranked
