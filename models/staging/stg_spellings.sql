with items as (
    select * from {{ ref('items') }}
),

levels as (
    select * from {{ ref('levels') }}
),

-- Built-in spellings come first, then the user's, latest first.
aliases as (
    select dimension, spelling, code, 2 as precedence from {{ ref('aliases') }}
    union all
    select dimension, spelling, code, 2 + row_number() over (order by decided_at desc) as precedence
    from {{ source('decisions', 'own_aliases') }}
),

-- An item is looked up within a vocabulary, so for items the vocabulary stands as the dimension.
spelled as (
    select dimension, unnest([code, name, code || name]) as spelling, code, 1 as precedence from levels
    union all
    select vocabulary as dimension, unnest([code, name, code || name]) as spelling, code, 1 as precedence from items
    union all
    select 'vocabulary' as dimension, vocabulary as spelling, vocabulary as code, 1 as precedence
    from {{ ref('vocabularies') }}
    union all
    select aliases.dimension, aliases.spelling, aliases.code, aliases.precedence
    from aliases
    inner join levels on aliases.dimension = levels.dimension and aliases.code = levels.code
    union all
    select items.vocabulary as dimension, aliases.spelling, aliases.code, aliases.precedence
    from aliases
    inner join items on aliases.dimension = 'item' and aliases.code = items.code
    union all
    select dimension, spelling, code, precedence from aliases
    where dimension = 'vocabulary'
),

keyed as (
    select dimension, {{ spelling_key('spelling') }} as spelling, code, precedence from spelled
)

select dimension, spelling, code
from keyed
qualify row_number() over (partition by dimension, spelling order by precedence, code) = 1
