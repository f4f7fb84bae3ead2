with coverage as (
    select run_key, max(run_contexts) as contexts, sum(scenarios)::bigint as scenarios
    from {{ ref('prism_warehouse', 'int_coverage') }}
    group by run_key
),

pairs as (
    select run_key, sum(pairs)::bigint as pairs from {{ ref('prism_warehouse', 'int_hierarchies') }}
    where domain = 'ALL'
    group by run_key
)

select
    runs.model,
    runs.run_id,
    runs.status,
    case when runs.status = 'held' then runs.failed_checks end as hold_reason,
    runs.accept_reason,
    runs.started_at,
    runs.is_latest,
    runs.is_simulated,
    runs.instrument,
    case when len(runs.temperatures) = 1 then runs.temperatures[1] end as temperature,
    coalesce(coverage.contexts, 0) as contexts,
    coalesce(pairs.pairs, 0) as pairs,
    coalesce(coverage.scenarios, 0) as scenarios,
    runs.records,
    runs.responses,
    runs.valid_responses,
    runs.duplicates,
    runs.failed_calls,
    runs.conflicts,
    runs.mismatches,
    runs.inferred_repeats,
    runs.condition,
    runs.is_series_latest,
    runs.is_dated,
    array_to_string(runs.served_models, ', ') as served_models,
    array_to_string(runs.served_by, ', ') as served_by,
    array_to_string(runs.system_fingerprints, ', ') as system_fingerprints,
    array_to_string(runs.request_settings, ', ') as request_settings,
    runs.system_hash,
    {{ factor_columns('runs') }},
    runs.judge,
    runs.judged,
    runs.unread,
    runs.abstained,
    runs.abstention_rate,
    runs.abstained_with,
    runs.screened,
    case when runs.status = 'held' then runs.hold_next_step end as hold_next_step,
    runs.setting
from {{ ref('prism_warehouse', 'int_runs') }} as runs
left join coverage on runs.run_key = coverage.run_key
left join pairs on runs.run_key = pairs.run_key
