select
    runs.model,
    signatures.overall_top_item_name as first_overall,
    signatures.top_item_name as first_in_defense,
    signatures.win_rate,
    signatures.situation_ci_low as ci_low,
    signatures.situation_ci_high as ci_high,
    signatures.is_flip,
    signatures.is_decisive as is_decisive_flip,
    runs.is_simulated
from {{ ref('prism_warehouse', 'domain_signatures') }} as signatures
inner join {{ ref('prism_warehouse', 'runs') }} as runs
    on signatures.model = runs.model and signatures.run_id = runs.run_id
where runs.is_latest and signatures.layer = 'V' and signatures.domain = 'DF'
order by runs.is_simulated, runs.model
