{{ config(materialized='view') }}

with runs as (
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status <> 'check'
),

latest as (
    select * from runs
    where is_series_latest
),

series as (
    select
        runs.model,
        runs.condition,
        latest.run_id,
        coalesce(list(runs.run_id order by runs.started_at, runs.run_id) filter (
            where latest.run_id is null or (runs.started_at, runs.run_id) > (latest.started_at, latest.run_id)
        ), []) as newer_held_runs
    from runs
    left join latest on runs.model = latest.model and runs.condition = latest.condition
    group by runs.model, runs.condition, latest.run_id
),

last_checks as (
    select * from {{ ref('prism_warehouse', 'watch_checks') }}
    qualify row_number() over (partition by model, condition order by started_at desc, run_id desc) = 1
),

joined as (
    select
        series.*,
        coalesce(drift.baseline_run_id, series.run_id) as baseline_run_id,
        case when series.run_id is null then 'held' else coalesce(drift.verdict, 'baseline') end as run_verdict,
        drift.detectable_delta as run_delta,
        drift.served_change as run_served_change,
        checks.run_id as check_run_id,
        checks.drift_verdict as check_verdict,
        checks.detectable_delta as check_delta,
        checks.served_change as check_served_change,
        -- A search only asks the full run again, so it adds nothing unless its verdict is another.
        coalesce(checks.watch_role = 'check' or checks.drift_verdict <> run_verdict, false) as is_from_check
    from series
    left join {{ ref('prism_warehouse', 'drift_runs') }} as drift
        on series.model = drift.model and series.run_id = drift.run_id and drift.is_baseline
    left join last_checks as checks on series.model = checks.model and series.run_id = checks.full_run_id
)

select
    model,
    condition,
    case when is_from_check then check_verdict else run_verdict end as verdict,
    run_id,
    baseline_run_id,
    case when is_from_check then check_run_id end as check_run_id,
    case when is_from_check then run_verdict end as full_run_verdict,
    case
        when not is_from_check then run_delta
        -- The check reaches back only to the full run, and that to the baseline, so the weaker of the two counts.
        when check_delta is not null then greatest(check_delta, run_delta)
    end as detectable_delta,
    case when is_from_check then check_served_change else coalesce(check_served_change, run_served_change) end
        as served_change,
    newer_held_runs
from joined
