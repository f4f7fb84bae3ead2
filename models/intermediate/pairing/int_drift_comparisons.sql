with runs as (
    select * from {{ ref('int_published_runs') }}
)

select
    {{ run_pair_columns('later', 'earlier') }},
    later.run_key,
    earlier.run_key as baseline_run_key,
    later.model,
    later.run_id,
    earlier.run_id as baseline_run_id,
    later.started_at,
    later.is_latest,
    earlier.run_number = later.run_number - 1 as is_previous,
    earlier.run_number = later.baseline_number as is_baseline,
    {{ why_not_comparable('later', 'earlier') }} as not_comparable_reason
from runs as later
inner join runs as earlier on later.model = earlier.model and later.run_number > earlier.run_number
where earlier.run_number in (later.run_number - 1, later.baseline_number)
