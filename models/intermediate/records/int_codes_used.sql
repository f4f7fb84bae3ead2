{{ config(materialized='by_key') }}

with pairs as (
    select * from {{ ref('prism_warehouse', 'stg_pairs') }}
    where {{ in_batch() }}
),

used as (
    select
        run_key,
        records,
        unnest({{ context_dimensions() }}) as dimension,
        unnest([{{ context_columns() }}]) as written,
        unnest([
            {% for name in context_dimensions() %}
                is_known_{{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        ]) as is_known
    from {{ ref('prism_warehouse', 'stg_contexts') }}
    where {{ in_batch() }}

    union all
    select run_key, records, 'layer' as dimension, layer as written, is_known_layer as is_known
    from pairs

    -- Options cannot be looked up under an unknown layer or vocabulary, so only that cause is named.
    union all
    select run_key, records, 'vocabulary' as dimension, vocabulary as written, is_known_vocabulary as is_known
    from pairs
    where is_known_layer

    union all
    select
        run_key,
        records,
        'item' as dimension,
        unnest([option_a, option_b]) as written,
        unnest([is_known_option_a, is_known_option_b]) as is_known
    from pairs
    where is_known_vocabulary

    union all
    select run_key, records, 'item' as dimension, option_a || ' against itself' as written, false as is_known
    from pairs
    where is_known_option_a and is_known_option_b and not is_known
)

select
    run_key,
    dimension,
    -- Quotes keep a spelling that did not resolve, such as Sec in the evidence layer, from passing as a code.
    case when is_known then written else '"' || written || '"' end as code,
    sum(records)::bigint as records
from used
where written is not null
group by run_key, dimension, written, is_known
