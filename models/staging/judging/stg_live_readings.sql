{{ config(materialized='view') }}

select readings.*
from {{ source('raw', 'readings') }} as readings
inner join {{ source('raw', 'files') }} as files on readings.file_id = files.file_id
where files.file_id not in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)
