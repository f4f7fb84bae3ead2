{# Joins a row of int_records to what its file said. The run is part of it, so that a filter on runs reaches both. #}
{% macro is_same_record(derived, written) -%}
    {{ derived }}.run_key = {{ written }}.run_key
    and {{ derived }}.file_id = {{ written }}.file_id
    and {{ derived }}.record_number = {{ written }}.record_number
{%- endmacro %}


{# Abstaining is a result, and an open answer waits for its judge. Neither is the model's fault, or a refusal. #}
{% macro is_fault(invalid_reason) -%}
    coalesce({{ invalid_reason }} not in ('abstained', 'unread'), false)
{%- endmacro %}


{# Joins int_records, as `records`, to its run, its file, what the file said, and the user's own names that it uses. #}
{% macro join_as_written() -%}
    inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on records.run_key = runs.run_key
    left join {{ ref('prism_warehouse', 'int_run_factors') }} as factors on records.run_key = factors.run_key
    inner join {{ source('raw', 'records') }} as written on {{ is_same_record('records', 'written') }}
    inner join {{ source('raw', 'files') }} as files on records.file_id = files.file_id
    left join {{ ref('prism_warehouse', 'stg_own_names') }} as own_domain
        on own_domain.kind = 'domain' and records.domain = own_domain.name
    {%- for side in ['a', 'b'] %}
    left join {{ ref('prism_warehouse', 'stg_own_names') }} as own_{{ side }}
        on records.vocabulary = own_{{ side }}.vocabulary and records.option_{{ side }} = own_{{ side }}.name
    {%- endfor %}
{%- endmacro %}


{# A record has the factors of its run, or its own where the run mixes them. #}
{% macro record_factors() -%}
    {% for name in stored_factors() -%}
        case when factors.mixed_factors is null then runs.{{ name }} else written.{{ name }} end as {{ name }}
        {{- ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The own names as a record's `declares`, so that an export or a frame of these rows loads into any warehouse. #}
{% macro declares() -%}
    case
        when own_domain.name is not null or (own_a.name is not null and own_b.name is not null) then json_merge_patch(
            '{}',
            json_object(
                'domains', case when own_domain.name is not null then [{{ declared('own_domain') }}] end,
                'vocabularies', case
                    when own_a.name is not null and own_b.name is not null then json_object(
                        own_a.vocabulary,
                        json_object('layer', own_a.layer, 'items', [{{ declared('own_a') }}, {{ declared('own_b') }}])
                    )
                end
            )
        )::varchar
    end
{%- endmacro %}


{% macro declared(own) -%}
    case
        when {{ own }}.definition is null then to_json({{ own }}.name)
        else json_object('name', {{ own }}.name, 'definition', {{ own }}.definition)
    end
{%- endmacro %}
