with items as (
    select * from {{ ref('prism_warehouse', 'stg_items') }}
),

levels as (
    select * from {{ ref('prism_warehouse', 'stg_levels') }}
),

-- Built-in names come first, then built-in aliases, the user's own names, and the user's aliases, latest first.
aliases as (
    select dimension, spelling, {{ spelling_key('code') }} as code_spelling, 2 as precedence
    from {{ ref('prism_warehouse', 'aliases') }}
    union all
    select
        dimension,
        spelling,
        {{ spelling_key('code') }} as code_spelling,
        3 + row_number() over (order by decided_at desc) as precedence
    from {{ source('decisions', 'own_aliases') }}
),

-- An item is looked up within a vocabulary, so for items the vocabulary stands as the dimension.
names as (
    select dimension, code, name, is_built_in from levels
    union all
    select vocabulary as dimension, code, name, is_built_in from items
    union all
    select 'vocabulary' as dimension, vocabulary as code, vocabulary as name, is_built_in
    from {{ ref('prism_warehouse', 'stg_vocabularies') }}
),

spelled as (
    select
        dimension,
        unnest([code, name, code || nullif(name, code)]) as spelling,
        code,
        case when is_built_in then 1 else 3 end as precedence
    from names
    union all
    select aliases.dimension, aliases.spelling, names.code, aliases.precedence
    from aliases
    inner join names on aliases.dimension = names.dimension and aliases.code_spelling = {{ spelling_key('names.code') }}
    union all
    select items.vocabulary as dimension, aliases.spelling, items.code, aliases.precedence
    from aliases
    inner join items on aliases.dimension = 'item' and aliases.code_spelling = {{ spelling_key('items.code') }}
),

keyed as (
    select dimension, {{ spelling_key('spelling') }} as spelling, code, precedence from spelled
    where spelling is not null
)

select dimension, spelling, code
from keyed
qualify row_number() over (partition by dimension, spelling order by precedence, code) = 1
