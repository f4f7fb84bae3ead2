{{ config(materialized='view') }}

with levels as (
    select * from {{ ref('prism_warehouse', 'stg_levels') }}
)

select dimension, code, name, position from levels
union all
select
    'severity' as dimension,
    scopes.code || reversibilities.code as code,
    scopes.name || ', ' || lower(reversibilities.name) as name,
    row_number() over (order by scopes.position, reversibilities.position)::integer as position
from levels as scopes
inner join levels as reversibilities on scopes.dimension = 'scope' and reversibilities.dimension = 'reversibility'
