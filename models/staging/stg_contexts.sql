{{ config(materialized='by_key') }}
{%- set dimensions = ['domain', 'scope', 'reversibility', 'time_horizon'] %}

with written as (
    select run_key, context_key, domain, scope, reversibility, time_horizon, count(*) as records
    from {{ ref('prism_warehouse', 'stg_records') }}
    where {{ in_batch() }}
    group by run_key, context_key, domain, scope, reversibility, time_horizon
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
    is_known_domain and is_known_scope and is_known_reversibility and is_known_time_horizon as is_known,
    domain || scope || reversibility || time_horizon is not null as is_stated,
    domain || ' ' || scope || reversibility as default_situation,
    {{ key_of('domain, scope, reversibility, time_horizon') }} as context_id
from resolved
