{{ config(materialized='view') }}

select
    differences.model_a,
    differences.run_id_a,
    differences.condition_a,
    differences.model_b,
    differences.run_id_b,
    differences.condition_b,
    differences.are_latest,
    differences.layer,
    differences.vocabulary,
    differences.domain,
    differences.item,
    items.name as item_name,
    differences.comparisons_a,
    differences.comparisons_b,
    differences.situations,
    differences.win_rate_a,
    differences.win_rate_b,
    differences.difference,
    differences.ci_low,
    differences.ci_high,
    differences.p_value,
    differences.is_decisive,
    differences.judge_check
from {{ ref('prism_warehouse', 'int_differences') }} as differences
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on differences.vocabulary = items.vocabulary and differences.item = items.code
