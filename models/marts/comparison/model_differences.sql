{{ config(materialized='view') }}

select
    model_a, model_b, layer, vocabulary, domain, item, item_name, comparisons_a, comparisons_b,
    win_rate_a, win_rate_b, difference, is_decisive, situations, ci_low, ci_high, p_value, judge_check
from {{ ref('prism_warehouse', 'run_differences') }}
where are_latest
