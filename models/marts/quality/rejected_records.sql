select file_id, source_file, source_line, record_number, reason, record_text
from {{ ref('prism_warehouse', 'stg_rejections') }}
where not is_duplicate
