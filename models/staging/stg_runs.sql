with drops as (
    select model, run_id, max(through_file_id) as through_file_id
    from {{ source('decisions', 'drops') }}
    group by model, run_id
),

loaded as (
    select
        file_runs.run_key,
        file_runs.model,
        file_runs.run_id,
        min(files.file_id) as first_file_id,
        max(files.file_id) as last_file_id,
        sum(file_runs.records)::bigint as records,
        min(files.file_date) as file_date,
        min(files.loaded_at) as first_loaded_at
    from {{ source('raw', 'file_runs') }} as file_runs
    inner join {{ source('raw', 'files') }} as files on file_runs.file_id = files.file_id
    left join drops on file_runs.model = drops.model and file_runs.run_id = drops.run_id
    where files.file_id > coalesce(drops.through_file_id, -1)
    group by file_runs.run_key, file_runs.model, file_runs.run_id
),

-- Everything but its own records that a run's staging depends on. Keys are hashes, so the engine's version is one.
shared_inputs as (
    select version() as input
    union all
    select strict_parsing::varchar as input from {{ ref('stg_settings') }}
    union all
    select concat_ws(' ', dimension, spelling, code) as input from {{ ref('stg_spellings') }}
    union all
    select concat_ws(' ', dimension, code, position) as input from {{ ref('levels') }}
    union all
    select concat_ws(' ', vocabulary, layer, preference) as input from {{ ref('vocabularies') }}
),

shared as (
    select md5(string_agg(input, ';' order by input)) as digest from shared_inputs
)

select
    loaded.*,
    loaded.records as weight,
    md5(concat_ws(' ', shared.digest, loaded.first_file_id, loaded.last_file_id, loaded.records)) as fingerprint
from loaded
cross join shared
