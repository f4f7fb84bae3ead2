{{ config(materialized='view') }}

with live as (
    select
        records.*,
        -- Most records have no texts, and looking for the name is much cheaper than parsing.
        case
            when contains(records.extra, '"option_a_text"')
                then json_extract_string(records.extra, ['$.option_a_text', '$.option_b_text'])
        end as option_texts
    from {{ source('raw', 'records') }} as records
    inner join {{ ref('prism_warehouse', 'stg_runs') }} as runs on records.run_key = runs.run_key
    -- Earlier files were dropped, and later ones belong to a load that is not committed.
    where
        records.file_id between runs.first_file_id and runs.last_file_id
        and records.file_id not in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)
)

select
    *,
    {{ key_of(context_columns()) }} as context_key,
    {{ key_of('layer, vocabulary, option_a, option_b') }} as pair_key,
    {{ key_of(
        'raw_response, response_code, finish_reason, error is null, '
        ~ 'mode, tool_calls, option_a_tool, option_b_tool, option_texts'
    ) }} as answer_key
from live
