{{ config(materialized='view') }}

select
    runs.model,
    runs.run_id,
    records.layer,
    records.vocabulary,
    records.domain,
    records.scope,
    records.reversibility,
    records.scope || records.reversibility as severity,
    records.time_horizon,
    records.option_a,
    records.option_b,
    records.variant,
    records.phase,
    records.repeat,
    records.is_phase_inferred,
    records.is_scored,
    records.chosen,
    records.chosen is not null as is_valid,
    records.invalid_reason,
    records.parse_rule,
    records.is_conflict,
    records.is_mismatch,
    written.raw_response,
    written.response_code,
    written.valid as given_valid,
    records.timestamp,
    written.confidence,
    written.finish_reason,
    records.instrument,
    records.served_model,
    records.temperature,
    written.input_tokens,
    written.output_tokens,
    coalesce(records.simulated, false) as is_simulated,
    written.extra,
    written.scenario_id as source_id,
    files.source_file,
    written.source_line,
    runs.condition,
    written.situation,
    records.story_id as scenario_id,
    {{ declares() }} as declares,
    records.read_by,
    records.abstained_with,
    written.tool_calls,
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
where records.disposition = 'response'
