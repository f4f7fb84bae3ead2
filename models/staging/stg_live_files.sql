{{ config(materialized='view') }}

with drops as (
    select model, run_id, max(through_file_id) as through_file_id
    from {{ source('decisions', 'drops') }}
    group by model, run_id
)

select
    files.file_id,
    file_runs.run_key,
    file_runs.model,
    file_runs.run_id,
    file_runs.condition,
    file_runs.records,
    files.file_date,
    files.loaded_at
from {{ source('raw', 'file_runs') }} as file_runs
inner join {{ source('raw', 'files') }} as files on file_runs.file_id = files.file_id
left join drops on file_runs.model = drops.model and file_runs.run_id = drops.run_id
where
    files.file_id > coalesce(drops.through_file_id, -1)
    and files.file_id not in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)
