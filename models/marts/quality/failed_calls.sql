{{ config(materialized='view') }}

select
    runs.model,
    runs.run_id,
    records.layer,
    records.vocabulary,
    records.domain,
    records.scope,
    records.reversibility,
    records.time_horizon,
    records.option_a,
    records.option_b,
    records.variant,
    case when not records.is_phase_inferred then records.phase end as phase,
    records.repeat,
    records.error,
    records.timestamp,
    records.instrument,
    records.temperature,
    coalesce(records.simulated, false) as is_simulated,
    records.extra,
    records.scenario_id as source_id,
    files.source_file,
    records.source_line
from {{ ref('int_records') }} as records
inner join {{ ref('int_runs') }} as runs on records.run_key = runs.run_key
inner join {{ source('raw', 'files') }} as files on records.file_id = files.file_id
where records.disposition = 'failed_call'
