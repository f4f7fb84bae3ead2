select vocabulary, code, name, parent, position, definition, true as is_built_in
from {{ ref('prism_warehouse', 'items') }}
union all
select vocabulary, name as code, name, null as parent, position, definition, false as is_built_in
from {{ ref('prism_warehouse', 'stg_own_names') }}
where kind = 'item'
