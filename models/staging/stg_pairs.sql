{{ config(materialized='by_key') }}

with spellings as (
    select * from {{ ref('prism_warehouse', 'stg_spellings') }}
),

written as (
    select run_key, pair_key, layer, vocabulary, option_a, option_b, count(*) as records
    from {{ ref('prism_warehouse', 'stg_records') }}
    where {{ in_batch() }}
    group by run_key, pair_key, layer, vocabulary, option_a, option_b
),

layered as (
    select
        written.*,
        layers.code as layer_code,
        named.code as named_vocabulary,
        {{ spelling_key('written.option_a') }} as spelling_a,
        {{ spelling_key('written.option_b') }} as spelling_b
    from written
    left join spellings as layers
        on layers.dimension = 'layer' and layers.spelling = {{ spelling_key('written.layer') }}
    left join spellings as named
        on named.dimension = 'vocabulary' and named.spelling = {{ spelling_key('written.vocabulary') }}
),

-- Try each pair in every vocabulary that its record's layer and vocabulary, where stated, allow.
candidates as (
    select
        layered.*,
        vocabularies.vocabulary as candidate,
        vocabularies.layer as candidate_layer,
        vocabularies.preference,
        items_a.code as code_a,
        items_b.code as code_b,
        (items_a.code is not null)::integer + (items_b.code is not null)::integer as codes_found
    from layered
    left join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies
        on
            (layered.layer is null or layered.layer_code = vocabularies.layer)
            and (layered.vocabulary is null or layered.named_vocabulary = vocabularies.vocabulary)
    left join spellings as items_a
        on vocabularies.vocabulary = items_a.dimension and layered.spelling_a = items_a.spelling
    left join spellings as items_b
        on vocabularies.vocabulary = items_b.dimension and layered.spelling_b = items_b.spelling
),

-- A pair that fits two vocabularies, such as Hed and Tra, follows the one that more of its run fits.
supported as (
    select
        *,
        sum(case when codes_found = 2 then records else 0 end) over (partition by run_key, candidate) as support
    from candidates
),

best as (
    select
        run_key,
        pair_key,
        records,
        coalesce(layer_code, layer, candidate_layer, 'V') as layer,
        coalesce(candidate, vocabulary) as vocabulary,
        coalesce(code_a, option_a) as option_a,
        coalesce(code_b, option_b) as option_b,
        layer is null or layer_code is not null as is_known_layer,
        candidate is not null as is_known_vocabulary,
        code_a is not null as is_known_option_a,
        code_b is not null as is_known_option_b,
        coalesce(code_a <> code_b, false) as is_known
    from supported
    qualify
        row_number() over (
            partition by run_key, pair_key order by codes_found desc, support desc, preference asc, candidate asc
        ) = 1
)

select
    *,
    {{ key_of('layer, vocabulary, least(option_a, option_b), greatest(option_a, option_b)') }} as pair_id,
    option_a < option_b as is_alphabetical
from best
