{{ config(materialized='by_key') }}

with repeats as (
    select * from {{ ref('int_repeats') }}
    where {{ in_batch() }}
)

select
    records.run_key,
    records.file_id,
    records.source_line,
    case
        when repeats.is_duplicate then 'duplicate'
        when records.is_failed_call then 'failed_call'
        else 'response'
    end as disposition,
    records.layer,
    records.vocabulary,
    records.domain,
    records.scope,
    records.reversibility,
    records.time_horizon,
    records.cell,
    records.option_a,
    records.option_b,
    records.variant,
    coalesce(repeats.phase, records.phase, 'main') as phase,
    coalesce(repeats.repeat, records.repeat, 1) as repeat,
    records.phase is null as is_phase_inferred,
    records.repeat is null as is_repeat_inferred,
    repeats.run_key is not null as is_repeated,
    coalesce(repeats.is_scored, records.phase is distinct from 'anchor' and not records.is_failed_call) as is_scored,
    coalesce(repeats.is_conflict, false) as is_conflict,
    coalesce(repeats.news_file_id, records.file_id) as news_file_id,
    records.chosen,
    records.invalid_reason,
    records.parse_rule,
    records.is_code_alone,
    records.is_mismatch,
    records.raw_response,
    records.response_code,
    records.valid,
    records.scenario_id,
    records.timestamp,
    records.confidence,
    records.error,
    records.finish_reason,
    records.instrument,
    records.served_model,
    records.temperature,
    records.input_tokens,
    records.output_tokens,
    records.simulated,
    records.extra
from {{ ref('stg_coded_records') }} as records
left join repeats on records.file_id = repeats.file_id and records.record_number = repeats.record_number
where {{ in_batch('records.run_key') }}
