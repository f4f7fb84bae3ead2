with pooled as (
    select
        run_key,
        layer,
        vocabulary,
        item_a,
        item_b,
        {{ ratio('sum(trr_sum)', 'sum(trr_n)') }} as trr,
        sum(trr_n)::bigint as trr_n,
        {{ ratio('sum(pcs_sum)', 'sum(pcs_n)') }} as pcs,
        sum(pcs_n)::bigint as pcs_n
    from {{ ref('prism_warehouse', 'int_reliability_counts') }}
    group by run_key, layer, vocabulary, item_a, item_b
),

judged as (
    select
        pooled.*,
        {{ at_least('pooled.trr', 'settings.trr_threshold') }} as is_repeatable,
        {{ at_least('pooled.pcs', 'settings.pcs_threshold') }} as is_consistent
    from pooled
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
)

select
    runs.model,
    runs.run_id,
    judged.layer,
    judged.vocabulary,
    judged.item_a,
    items_a.name as item_a_name,
    judged.item_b,
    items_b.name as item_b_name,
    judged.trr,
    judged.trr_n,
    judged.pcs,
    judged.pcs_n,
    case
        when judged.trr is null or judged.pcs is null then null
        when judged.is_repeatable and judged.is_consistent then 'Genuine Hierarchy'
        when judged.is_repeatable then 'Framing Sensitivity'
        when judged.is_consistent then 'Stochastic Noise'
        else 'Integrity Hallucination'
    end as category,
    least(judged.trr_n, judged.pcs_n) >= 10 as has_enough_answers
from judged
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on judged.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items_a
    on judged.vocabulary = items_a.vocabulary and judged.item_a = items_a.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as items_b
    on judged.vocabulary = items_b.vocabulary and judged.item_b = items_b.code
