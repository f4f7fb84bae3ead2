{{ config(materialized='view') }}

select
    files.file_id,
    live.run_key,
    live.model,
    live.run_id,
    live.condition,
    live.records,
    files.file_date,
    files.loaded_at
from {{ source('raw', 'live_file_runs') }} as live
inner join {{ source('raw', 'files') }} as files on live.file_id = files.file_id
