with outcomes as (
    select file_id, disposition, records from {{ ref('prism_warehouse', 'int_tallies') }}

    union all
    select file_id, case when is_duplicate then 'duplicate' else 'rejected' end as disposition, 1 as records
    from {{ ref('prism_warehouse', 'stg_rejections') }}

    union all
    select file_runs.file_id, 'dropped' as disposition, file_runs.records
    from {{ source('raw', 'file_runs') }} as file_runs
    left join {{ ref('prism_warehouse', 'stg_live_files') }} as live
        on file_runs.run_key = live.run_key and file_runs.file_id = live.file_id
    where live.file_id is null

    union all
    select file_id, 'dropped' as disposition, 1 as records
    from {{ source('raw', 'rejections') }}
    where file_id in (select replaced.file_id from {{ source('decisions', 'replacements') }} as replaced)

    union all
    select file_id, 'reading' as disposition, count(*) as records
    from {{ source('raw', 'readings') }}
    group by file_id
)

select
    files.file_id,
    files.source_file,
    files.layout,
    files.loaded_at,
    files.records,
    {% for name, disposition in [
        ('responses', 'response'), ('duplicates', 'duplicate'), ('failed_calls', 'failed_call'),
        ('rejected', 'rejected'), ('dropped', 'dropped'), ('readings', 'reading')
    ] %}
    sum(case when outcomes.disposition = '{{ disposition }}' then outcomes.records else 0 end)::bigint
        as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from {{ source('raw', 'files') }} as files
left join outcomes on files.file_id = outcomes.file_id
group by files.file_id, files.source_file, files.layout, files.loaded_at, files.records
