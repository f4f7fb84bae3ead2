{{ config(materialized='view') }}

with live as (
    select
        records.*,
        -- The code stands in for a missing text, so that "Option A" or "Neither" is read by the same rules.
        case
            when records.response_code is null then coalesce(records.raw_response, '')
            when {{ is_blank('records.raw_response') }} then records.response_code
            else records.raw_response
        end as answer_text
    from {{ source('raw', 'records') }} as records
    inner join {{ ref('stg_runs') }} as runs on records.run_key = runs.run_key
    -- Earlier files were dropped, and later ones belong to a load that is not committed.
    where
        records.file_id between runs.first_file_id and runs.last_file_id
        and records.file_id not in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)
)

select
    *,
    case when error is null then false else {{ is_blank('answer_text') }} end as is_failed_call,
    {{ key_of('domain, scope, reversibility, time_horizon') }} as context_key,
    {{ key_of('layer, vocabulary, option_a, option_b') }} as pair_key,
    {{ key_of('raw_response, response_code') }} as answer_key
from live
