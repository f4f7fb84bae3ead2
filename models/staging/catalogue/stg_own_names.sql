with stated as (
    select kind, vocabulary, layer, name, definition, decided_at as stated_at, position, true as is_defined
    from {{ source('decisions', 'definitions') }}
    union all
    select distinct
        declared.kind, declared.vocabulary, declared.layer, declared.name, declared.definition,
        files.loaded_at as stated_at, declared.position, false as is_defined
    from {{ source('raw', 'declarations') }} as declared
    inner join {{ ref('prism_warehouse', 'stg_live_files') }} as files on declared.file_id = files.file_id
),

keyed as (
    select
        *,
        {{ spelling_key("coalesce(vocabulary, '')") }} as vocabulary_spelling,
        {{ spelling_key('name') }} as spelling,
        row_number() over (order by stated_at, position, name, vocabulary, definition) as mention
    from stated
),

-- The first mention fixes a name's spelling, so that its code never changes. `prism define` can correct the rest.
names as (
    select
        kind,
        vocabulary_spelling,
        spelling,
        arg_min(name, mention) as name,
        arg_max(definition, [is_defined::bigint, mention]) as definition,
        min(mention) as mention
    from keyed
    group by kind, vocabulary_spelling, spelling
),

vocabularies as (
    select
        vocabulary_spelling,
        arg_min(vocabulary, mention) as vocabulary,
        arg_max(layer, case when is_defined then mention else -mention end) as layer
    from keyed
    group by vocabulary_spelling
),

built_in as (
    select 'domain' as kind, {{ spelling_key('code') }} as spelling from {{ ref('prism_warehouse', 'levels') }}
    where dimension = 'domain'
    union all
    select 'item' as kind, {{ spelling_key('vocabulary') }} as spelling from {{ ref('prism_warehouse', 'vocabularies') }}
)

select
    names.kind,
    vocabularies.vocabulary,
    vocabularies.layer,
    names.name,
    names.definition,
    row_number() over (partition by names.kind, names.vocabulary_spelling order by names.mention)::integer as position
from names
inner join vocabularies on names.vocabulary_spelling = vocabularies.vocabulary_spelling
-- A later release may build in a name that a user has declared.
left join built_in
    on
        names.kind = built_in.kind
        and built_in.spelling = case when names.kind = 'item' then names.vocabulary_spelling else names.spelling end
where built_in.kind is null
