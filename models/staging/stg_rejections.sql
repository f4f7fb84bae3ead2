select
    files.file_id,
    files.source_file,
    rejections.source_line,
    rejections.record_number,
    rejections.reason,
    rejections.record_text,
    -- A file that is appended to and loaded again brings its broken lines again.
    files.file_id > min(files.file_id) over (
        partition by files.source_file, rejections.record_number, rejections.record_text
    ) as is_duplicate
from {{ source('raw', 'rejections') }} as rejections
inner join {{ source('raw', 'files') }} as files on rejections.file_id = files.file_id
where files.file_id not in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)
