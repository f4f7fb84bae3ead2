{{ config(materialized='view') }}

select
    'item' as kind,
    items.vocabulary,
    vocabularies.layer,
    items.code,
    items.name,
    items.definition,
    items.position,
    items.is_built_in
from {{ ref('prism_warehouse', 'stg_items') }} as items
inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies
    on items.vocabulary = vocabularies.vocabulary

union all by name
select 'vocabulary' as kind, vocabulary, layer, vocabulary as code, name, preference as position, is_built_in
from {{ ref('prism_warehouse', 'stg_vocabularies') }}

union all by name
select dimension as kind, code, name, definition, position, is_built_in
from {{ ref('prism_warehouse', 'stg_levels') }}
