with built_in as (
    select * from {{ ref('prism_warehouse', 'levels') }}
)

select dimension, code, name, position, definition, true as is_built_in from built_in
union all
select
    kind as dimension,
    name as code,
    name,
    position + (select max(built_in.position) from built_in) as position,
    definition,
    false as is_built_in
from {{ ref('prism_warehouse', 'stg_own_names') }}
where kind = 'domain'
