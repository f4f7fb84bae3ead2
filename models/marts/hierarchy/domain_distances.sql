select
    runs.model,
    runs.run_id,
    divergences.layer,
    divergences.vocabulary,
    unnest([divergences.domain_a, divergences.domain_b]) as domain_a,
    unnest([divergences.domain_b, divergences.domain_a]) as domain_b,
    divergences.pairs,
    divergences.divergence,
    divergences.noise_floor
from {{ ref('prism_warehouse', 'int_domain_divergences') }} as divergences
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on divergences.run_key = runs.run_key
where divergences.domain_a <> 'ALL'
