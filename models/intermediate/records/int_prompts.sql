{{ config(materialized='view') }}

select
    run_key,
    file_id,
    record_number,
    layer,
    vocabulary,
    {{ context_columns() }},
    situation,
    stated_situation,
    story_key,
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
    abstained_with,
    read_by,
    written_by,
    is_repeated,
    stands_for_scenario
from {{ ref('prism_warehouse', 'int_records') }}
where is_scored and invalid_reason is distinct from 'unknown_code'
