{{ config(materialized='view') }}

select
    run_key,
    layer,
    vocabulary,
    domain,
    scope,
    reversibility,
    time_horizon,
    situation,
    story_id,
    scenario_key,
    variant,
    is_a_first,
    words_key,
    case when is_a_first then option_a else option_b end as item_a,
    case when is_a_first then option_b else option_a end as item_b,
    chosen,
    (chosen = option_a) = is_a_first as has_a_won,
    invalid_reason,
    is_repeated,
    stands_for_scenario
from {{ ref('prism_warehouse', 'int_records') }}
where is_scored and invalid_reason is distinct from 'unknown_code'
