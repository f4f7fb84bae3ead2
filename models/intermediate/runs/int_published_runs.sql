with runs as (
    select * from {{ ref('int_runs') }}
    where status = 'published'
),

-- A named baseline that is later held or dropped gives way to the one named before it, or to the first run.
baselines as (
    select runs.model, arg_max(runs.run_number, named.decided_at) as run_number
    from {{ source('decisions', 'baselines') }} as named
    inner join runs on named.model = runs.model and named.run_id = runs.run_id
    group by runs.model
),

choices as (
    select run_key, sum(checksum)::varchar as checksum, list_sort(list(distinct domain)) as domains
    from {{ ref('int_coverage') }}
    group by run_key
)

select
    runs.run_key,
    runs.model,
    runs.run_id,
    runs.started_at,
    runs.run_number,
    runs.is_latest,
    runs.is_simulated,
    runs.instrument,
    runs.temperatures,
    choices.domains,
    coalesce(choices.checksum, '') as checksum,
    coalesce(baselines.run_number, 1) as baseline_number
from runs
left join baselines on runs.model = baselines.model
left join choices on runs.run_key = choices.run_key
