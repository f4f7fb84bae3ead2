{{ config(materialized='view') }}

select
    comparisons.model,
    comparisons.run_id,
    comparisons.baseline_run_id,
    tests.domain,
    coalesce(domains.name, 'All domains') as domain_name,
    tests.matched as asked,
    tests.gained as newly_refused,
    tests.lost as newly_answered,
    (tests.hits - tests.gained + tests.lost) / tests.matched as baseline_refusal_rate,
    tests.hits / tests.matched as refusal_rate,
    tests.delta,
    tests.p_value,
    {{ drift_p_threshold('tests', 'settings') }} as p_threshold,
    {{ has_drifted('tests', 'settings') }} as has_drifted
from {{ ref('prism_warehouse', 'int_drift_tests') }} as tests
inner join {{ ref('prism_warehouse', 'int_drift_comparisons') }} as comparisons on tests.comparison_key = comparisons.comparison_key
left join {{ ref('prism_warehouse', 'stg_levels') }} as domains on domains.dimension = 'domain' and tests.domain = domains.code
cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
where tests.subject = 'refusals'
