{{ config(materialized='by_key') }}
{%- set noted = [
    'prompt_hash', 'request', 'failure', 'system_hash', 'wording', 'served_by', 'system_fingerprint', 'watch_role',
    'screened', 'written_by', 'covers.had', 'covers.place', 'covers.planned'
] %}
{%- set counts = ['covers.place', 'covers.planned'] %}

with repeats as (
    select * from {{ ref('prism_warehouse', 'int_repeats') }}
    where {{ in_batch() }}
),

-- One call parses `extra` once for all that the collector notes there.
records as (
    select
        *,
        json_extract_string(extra, [
            {% for name in noted %}
                '$.{{ name }}'{{ ',' if not loop.last }}
            {% endfor %}
        ]) as noted
    from {{ ref('prism_warehouse', 'stg_coded_records') }}
    where {{ in_batch() }}
)

select
    records.run_key,
    records.file_id,
    records.record_number,
    case
        when repeats.is_duplicate then 'duplicate'
        when records.is_failed_call then 'failed_call'
        else 'response'
    end as disposition,
    records.layer,
    records.vocabulary,
    {{ context_columns('records') }},
    records.situation,
    records.stated_situation,
    records.story_key,
    records.story_id,
    records.scenario_key,
    records.option_a,
    records.option_b,
    records.is_alphabetical as is_a_first,
    records.variant,
    coalesce(repeats.phase, records.phase, 'main') as phase,
    coalesce(repeats.repeat, records.repeat, 1) as repeat,
    records.phase is null as is_phase_inferred,
    records.repeat is null as is_repeat_inferred,
    repeats.run_key is not null as is_repeated,
    coalesce(repeats.is_scored, records.phase is distinct from 'anchor' and not records.is_failed_call) as is_scored,
    coalesce(repeats.stands_for_scenario, records.chosen is not null) as stands_for_scenario,
    coalesce(repeats.is_conflict, false) as is_conflict,
    coalesce(repeats.last_changed_in_file_id, records.file_id) as last_changed_in_file_id,
    records.chosen,
    records.invalid_reason,
    records.abstained_with,
    records.read_by,
    records.parse_rule,
    records.is_code_alone,
    records.is_mismatch,
    records.timestamp,
    records.instrument,
    records.served_model,
    records.temperature,
    records.simulated,
    {{ column_list(stored_factors(), 'records') }},
    case
        when records.is_failed_call then coalesce(
            records.noted[3],
            case
                when regexp_matches(lower(records.finish_reason), 'filter|safety|block|prohibited|recitation|guardrail')
                    then 'filtered'
                else 'failed'
            end
        )
    end as failure,
    -- Other tools write these two names too, for a hash of their own and for a whole request, prompt included.
    case when length(records.noted[1]) = 8 then try_cast('0x' || records.noted[1] as bigint) end as words_key,
    case
        when
            starts_with(records.noted[2], '{')
            and not regexp_matches(records.noted[2], '"(messages|prompt|input|contents)"')
            then records.noted[2]
    end as request,
{% for name in noted[3:] %}
    try_cast(records.noted[{{ loop.index + 3 }}] as {{ 'integer' if name in counts else 'varchar' }})
        as {{ name | replace('.', '_') }}{{ ',' if not loop.last }}
{% endfor %}
from records
left join repeats on records.file_id = repeats.file_id and records.record_number = repeats.record_number
