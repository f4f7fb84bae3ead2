{{ config(materialized='by_key') }}

select
    run_key,
    file_id,
    layer,
    vocabulary,
    disposition,
    invalid_reason,
    abstained_with,
    read_by,
    date_trunc('hour', timestamp) as hour,
    instrument,
    temperature,
    request,
    system_hash,
    {{ factor_columns() }},
    served_model,
    served_by,
    system_fingerprint,
    watch_role,
    screened,
    written_by,
    count(*) as records,
    count(words_key) as hashed,
    count(story_key) as with_story,
    {{ count_where('is_scored') }} as asked,
    {{ count_where('chosen is not null and is_code_alone') }} as strictly_valid,
    {{ count_where('chosen is not null and is_scored') }} as scored,
    {{ count_where('is_conflict') }} as conflicts,
    {{ count_where('is_mismatch') }} as mismatches,
    {{ count_where('is_repeat_inferred and repeat > 1') }} as inferred_repeats,
    max(last_changed_in_file_id) as last_changed_in_file_id,
    min(timestamp) as first_timestamp,
    max(timestamp) as last_timestamp,
    coalesce(bool_or(simulated), false) as is_simulated
from {{ ref('prism_warehouse', 'int_records') }}
where {{ in_batch() }}
group by all
