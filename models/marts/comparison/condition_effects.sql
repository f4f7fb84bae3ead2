select
    runs.model,
    runs.run_id,
    effects.layer,
    effects.vocabulary,
    runs.condition,
    reference.run_id as reference_run_id,
    reference.condition as reference_condition,
    pairs.differing_settings,
    effects.domain,
    effects.item,
    items.name as item_name,
    effects.comparisons_a as comparisons,
    effects.situations,
    effects.win_rate_a as win_rate,
    effects.win_rate_b as reference_win_rate,
    effects.difference,
    effects.ci_low,
    effects.ci_high,
    effects.p_value,
    effects.is_decisive
from {{ ref('prism_warehouse', 'int_condition_effects') }} as effects
inner join {{ ref('prism_warehouse', 'int_condition_pairs') }} as pairs on effects.comparison_key = pairs.comparison_key
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on pairs.run_key = runs.run_key
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as reference on pairs.reference_run_key = reference.run_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items on effects.vocabulary = items.vocabulary and effects.item = items.code
