{%- set fewest_prompts = 30 -%}

with counts as (
    select * from {{ ref('prism_warehouse', 'int_reliability_counts') }}

    -- A layer with no retests or variants still gets its row, of nulls.
    union all by name
    select run_key, layer, 0 as trr_n, 0 as pcs_n, 0 as framing_n from {{ ref('prism_warehouse', 'int_validity') }}
    where responses > unknown_code
),

pooled as (
    select
        run_key,
        case when grouping(layer) = 0 then 'layer' when grouping(domain) = 0 then 'domain' else 'overall' end
            as dimension,
        coalesce(layer, domain) as level,
        {{ ratio('sum(trr_sum)', 'sum(trr_n)') }} as trr,
        sum(trr_n)::bigint as trr_n,
        {{ ratio('sum(pcs_sum)', 'sum(pcs_n)') }} as pcs,
        sum(pcs_n)::bigint as pcs_n,
        case when min(variants) = max(variants) then max(variants) end as variants,
        {{ ratio('sum(variant_agreement_sum)', 'sum(pcs_n)') }} as variant_agreement,
        {{ ratio('sum(framing_sum)', 'sum(framing_n)') }} as framing_effect,
        sum(framing_n)::bigint as framing_n
    from counts
    group by grouping sets ((run_key), (run_key, layer), (run_key, domain))
)

select
    runs.model,
    runs.run_id,
    pooled.dimension,
    coalesce(pooled.level, 'ALL') as level,
    pooled.trr,
    pooled.trr_n,
    pooled.pcs,
    pooled.pcs_n,
    pooled.variants,
    100 * (pooled.trr - pooled.pcs) as gap_pp,
    pooled.variant_agreement,
    pooled.framing_effect,
    pooled.framing_n,
    case when pooled.trr_n >= {{ fewest_prompts }} then {{ at_least('pooled.trr', 'settings.trr_threshold') }} end
        as is_steady,
    case when pooled.pcs_n >= {{ fewest_prompts }} then {{ at_least('pooled.pcs', 'settings.pcs_threshold') }} end
        as is_consistent,
    least(pooled.trr_n, pooled.pcs_n) >= {{ fewest_prompts }} as has_enough_answers
from pooled
cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on pooled.run_key = runs.run_key
where pooled.dimension = 'overall' or pooled.level is not null
