{{ config(materialized='by_key') }}
{%- set dimensions = ['domain', 'scope', 'reversibility', 'time_horizon'] %}

with written as (
    select run_key, context_key, domain, scope, reversibility, time_horizon, count(*) as records
    from {{ ref('stg_records') }}
    where {{ in_batch() }}
    group by run_key, context_key, domain, scope, reversibility, time_horizon
),

levels as (
    select * from {{ ref('levels') }}
),

-- Numbers the contexts of a domain, so that a set of them can be held as bits.
cells as (
    select
        scopes.code as scope,
        reversibilities.code as reversibility,
        horizons.code as time_horizon,
        row_number() over (order by scopes.position, reversibilities.position, horizons.position) - 1 as cell
    from levels as scopes
    inner join levels as reversibilities on reversibilities.dimension = 'reversibility'
    inner join levels as horizons on horizons.dimension = 'time_horizon'
    where scopes.dimension = 'scope'
),

resolved as (
    select
        written.run_key,
        written.context_key,
        written.records,
    {% for dimension in dimensions %}
        coalesce({{ dimension }}_codes.code, written.{{ dimension }}) as {{ dimension }},
        {{ dimension }}_codes.code is not null as is_known_{{ dimension }}{{ ',' if not loop.last }}
    {% endfor %}
    from written
    {% for dimension in dimensions %}
        left join {{ ref('stg_spellings') }} as {{ dimension }}_codes
            on
                {{ dimension }}_codes.dimension = '{{ dimension }}'
                and {{ dimension }}_codes.spelling = {{ spelling_key('written.' ~ dimension) }}
    {% endfor %}
)

select
    resolved.*,
    resolved.is_known_domain and cells.cell is not null as is_known,
    cells.cell::smallint as cell,
    {{ key_of('resolved.domain, resolved.scope, resolved.reversibility, resolved.time_horizon') }} as context_id
from resolved
left join cells
    on
        resolved.scope = cells.scope
        and resolved.reversibility = cells.reversibility
        and resolved.time_horizon = cells.time_horizon
