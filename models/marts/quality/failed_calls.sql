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
    {% for name in stored_factors() %}
        case when factors.mixed_factors is null then runs.{{ name }} else written.{{ name }} end as {{ name }},
    {% endfor %}
    written.option_a_tool,
    written.option_b_tool
from {{ ref('prism_warehouse', 'int_records') }} as records
inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on records.run_key = runs.run_key
left join {{ ref('prism_warehouse', 'int_run_factors') }} as factors on records.run_key = factors.run_key
inner join {{ source('raw', 'records') }} as written on {{ is_same_record('records', 'written') }}
inner join {{ source('raw', 'files') }} as files on records.file_id = files.file_id
{{ join_own_names('records') }}
where records.disposition = 'failed_call'
