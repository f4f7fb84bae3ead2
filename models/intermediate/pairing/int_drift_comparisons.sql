select
    comparison_key,
    run_key_a as run_key,
    run_key_b as baseline_run_key,
    model_a as model,
    condition_a as condition,
    run_id_a as run_id,
    run_id_b as baseline_run_id,
    run_number_b = run_number_a - 1 as is_previous,
    run_number_b = baseline_number_a as is_baseline,
    settings_conflict,
    reason_if_nothing_shared,
    served_change,
    input_rows,
    fingerprint
from {{ ref('prism_warehouse', 'int_run_pairs') }}
where
    model_a = model_b and condition_a = condition_b and run_number_a > run_number_b
    and run_number_b in (run_number_a - 1, baseline_number_a)
