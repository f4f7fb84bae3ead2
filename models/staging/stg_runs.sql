with loaded as (
    select
        run_key,
        model,
        run_id,
        arg_max(condition, file_id) as condition,
        min(file_id) as first_file_id,
        max(file_id) as last_file_id,
        list_sort(list(file_id)) as file_ids,
        sum(records)::bigint as records,
        min(file_date) as file_date,
        min(loaded_at) as first_loaded_at
    from {{ ref('prism_warehouse', 'stg_live_files') }}
    group by run_key, model, run_id
),

-- Everything but its own records that a run's staging depends on. Keys are hashes, so the engine's version is one.
shared_inputs as (
    select version() as input
    union all
    select getvariable('reader_digest') as input
    union all
    select strict_parsing::varchar as input from {{ ref('prism_warehouse', 'stg_settings') }}
    union all
    select concat_ws(' ', dimension, spelling, code) as input from {{ ref('prism_warehouse', 'stg_spellings') }}
    union all
    select concat_ws(' ', vocabulary, layer, preference) as input from {{ ref('prism_warehouse', 'stg_vocabularies') }}
),

shared as (
    select md5(string_agg(input, ';' order by input)) as digest from shared_inputs
)

select
    loaded.*,
    loaded.records as input_rows,
    md5(concat_ws(' ', shared.digest, loaded.run_key, loaded.file_ids, loaded.records)) as fingerprint
from loaded
cross join shared
