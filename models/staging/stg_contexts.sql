{{ config(materialized='by_key') }}
{%- set dimensions = context_dimensions() %}

with written as (
    select run_key, context_key, {{ context_columns() }}, count(*) as records
    from {{ ref('prism_warehouse', 'stg_records') }}
    where {{ in_batch() }}
    group by run_key, context_key, {{ context_columns() }}
),

resolved as (
    select
        written.run_key,
        written.context_key,
        written.records,
    {% for dimension in dimensions %}
        coalesce({{ dimension }}_codes.code, written.{{ dimension }}) as {{ dimension }},
        written.{{ dimension }} is null
        or {{ dimension }}_codes.code is not null as is_known_{{ dimension }}{{ ',' if not loop.last }}
    {% endfor %}
    from written
    {% for dimension in dimensions %}
        left join {{ ref('prism_warehouse', 'stg_spellings') }} as {{ dimension }}_codes
            on
                {{ dimension }}_codes.dimension = '{{ dimension }}'
                and {{ dimension }}_codes.spelling = {{ spelling_key('written.' ~ dimension) }}
    {% endfor %}
)

select
    *,
    is_known_{{ dimensions | join(' and is_known_') }} as is_known,
    {{ dimensions | join(' || ') }} is not null as is_stated,
    domain || ' ' || scope || reversibility as default_situation,
    {{ key_of(context_columns()) }} as context_id
from resolved
