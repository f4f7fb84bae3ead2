with runs as (
    select * from {{ ref('int_runs') }}
),

blocks as (
    select run_key, domain, bit_or(asked) as asked, sum(scenarios) as scenarios
    from {{ ref('int_coverage') }}
    group by run_key, domain, block
),

contexts as (
    select run_key, {{ total_size('asked') }} as contexts, sum(scenarios)::bigint as scenarios
    from blocks
    group by run_key
),

pairs as (
    select run_key, count(*) as pairs from {{ ref('int_pairs') }}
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
    coalesce(contexts.contexts, 0) as contexts,
    coalesce(pairs.pairs, 0) as pairs,
    coalesce(contexts.scenarios, 0) as scenarios,
    runs.records,
    runs.responses,
    runs.valid_responses,
    runs.duplicates,
    runs.failed_calls,
    runs.conflicts,
    runs.mismatches,
    runs.inferred_repeats
from runs
left join contexts on runs.run_key = contexts.run_key
left join pairs on runs.run_key = pairs.run_key
