select file_id, source_file, source_line, record_number, reason, record_text
from {{ ref('stg_rejections') }}
where not is_duplicate
