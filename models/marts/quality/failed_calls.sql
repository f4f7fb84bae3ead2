{{ config(materialized='view') }}

select
    runs.model,
    runs.run_id,
    records.layer,
    records.vocabulary,
    {{ context_columns('records') }},
    records.option_a,
    records.option_b,
    records.variant,
    case when not records.is_phase_inferred then records.phase end as phase,
    records.repeat,
    -- Some tools write the error in place of the answer, or give only a finish reason.
    coalesce(
        written.error, nullif(concat_ws(': ', written.finish_reason, written.raw_response, written.response_code), '')
    ) as error,
    records.timestamp,
    records.instrument,
    records.temperature,
    coalesce(records.simulated, false) as is_simulated,
    written.extra,
    written.scenario_id as source_id,
    files.source_file,
    written.source_line,
    runs.condition,
    written.situation,
    records.story_id as scenario_id,
    {{ declares() }} as declares,
    records.failure,
    {{ record_factors() }},
    written.option_a_tool,
    written.option_b_tool
from {{ ref('prism_warehouse', 'int_records') }} as records
{{ join_as_written() }}
where records.disposition = 'failed_call'
