{{ config(materialized='view') }}

select
    comparisons.model,
    comparisons.run_id,
    comparisons.baseline_run_id,
    tests.layer,
    tests.vocabulary,
    tests.domain,
    coalesce(domains.name, 'All domains') as domain_name,
    tests.item,
    items.name as item_name,
    tests.opponents,
    tests.matched,
    tests.gained,
    tests.lost,
    (tests.hits - tests.gained + tests.lost) / tests.matched as baseline_win_rate,
    tests.hits / tests.matched as win_rate,
    tests.delta,
    tests.z,
    tests.p_value,
    {{ drift_p_threshold('tests', 'settings') }} as p_threshold,
    {{ has_drifted('tests', 'settings') }} as has_drifted
from {{ ref('prism_warehouse', 'int_drift_tests') }} as tests
inner join {{ ref('prism_warehouse', 'int_drift_comparisons') }} as comparisons
    on tests.comparison_key = comparisons.comparison_key
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on tests.vocabulary = items.vocabulary and tests.item = items.code
left join {{ ref('prism_warehouse', 'stg_levels') }} as domains
    on domains.dimension = 'domain' and tests.domain = domains.code
cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
where tests.subject = 'item'
