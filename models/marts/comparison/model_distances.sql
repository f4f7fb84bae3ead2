select
    unnest([comparisons.model_a, comparisons.model_b]) as model_a,
    unnest([comparisons.model_b, comparisons.model_a]) as model_b,
    unnest([comparisons.run_id_a, comparisons.run_id_b]) as run_id_a,
    unnest([comparisons.run_id_b, comparisons.run_id_a]) as run_id_b,
    distances.layer,
    distances.vocabulary,
    distances.scenarios,
    distances.divergence,
    distances.noise_floor,
    distances.spearman
from {{ ref('int_model_distances') }} as distances
inner join {{ ref('int_model_comparisons') }} as comparisons on distances.comparison_key = comparisons.comparison_key
