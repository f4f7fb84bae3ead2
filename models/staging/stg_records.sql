{{ config(materialized='view') }}

with live_files as (
    select run_key, unnest(file_ids) as file_id from {{ ref('prism_warehouse', 'stg_runs') }}
),

live as (
    select
        records.*,
        -- Most records have no texts, and looking for the name is much cheaper than parsing.
        case
            when contains(records.extra, '"option_a_text"')
                then json_extract_string(records.extra, ['$.option_a_text', '$.option_b_text'])
        end as option_texts
    from {{ source('raw', 'records') }} as records
    inner join live_files on records.run_key = live_files.run_key and records.file_id = live_files.file_id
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
