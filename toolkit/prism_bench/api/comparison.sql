-- Sets each model of $first beside each of $second, with each run's leader.
with tops as ({leaders})

select
    model_a, run_id_a, model_b, run_id_b, pairs.layer, pairs.vocabulary, is_comparable, not_comparable_reason,
    scenarios, divergence, noise_floor, spearman,
    a.top_item as top_item_a, a.win_rate as win_rate_a, a.is_decisive as is_decisive_a,
    b.top_item as top_item_b, b.win_rate as win_rate_b, b.is_decisive as is_decisive_b,
    pairs.is_simulated, a.caveats as caveats_a, b.caveats as caveats_b, differing_settings
from intermediate.int_model_comparisons as pairs
left join tops as a on (model_a, run_id_a, pairs.vocabulary) = (a.model, a.run_id, a.vocabulary)
left join tops as b on (model_b, run_id_b, pairs.vocabulary) = (b.model, b.run_id, b.vocabulary)
where list_contains($first, model_a) and list_contains($second, model_b)
order by model_a, model_b, pairs.layer, pairs.vocabulary
