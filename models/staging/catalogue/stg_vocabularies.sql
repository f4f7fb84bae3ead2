with built_in as (
    select * from {{ ref('prism_warehouse', 'vocabularies') }}
)

select vocabulary, layer, name, preference, true as is_built_in from built_in
union all
select
    vocabulary,
    layer,
    vocabulary as name,
    (row_number() over (order by vocabulary) + (select max(built_in.preference) from built_in))::integer as preference,
    false as is_built_in
from {{ ref('prism_warehouse', 'stg_own_names') }}
where kind = 'item'
group by vocabulary, layer
