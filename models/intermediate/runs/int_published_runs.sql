with runs as (
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status = 'published'
),

-- A named baseline that is later held or dropped gives way to the one named before it, or to the series' first run.
baselines as (
    select runs.model, runs.condition, arg_max(runs.run_number, named.decided_at) as run_number
    from {{ source('decisions', 'baselines') }} as named
    inner join runs on named.model = runs.model and named.run_id = runs.run_id
    group by runs.model, runs.condition
),

coverage as (
    select
        run_key,
        sum(prompts)::bigint as prompts,
        sum(checksum)::varchar as checksum,
        list_sort(list_distinct(flatten(list(domains)))) as domains
    from {{ ref('prism_warehouse', 'int_coverage') }}
    group by run_key
),

judging as (
    select
        run_key,
        bool_and(is_checked) filter (where domain = 'ALL' and (is_checked or judged > 0)) as is_judge_checked,
        sum({{ key_of('vocabulary, domain, item, judged, correction, correction_variance, most_fall, most_rise') }})
            as checksum
    from {{ ref('prism_warehouse', 'int_judged_rates') }}
    group by run_key
)

select
    runs.run_key,
    runs.model,
    runs.run_id,
    runs.condition,
    runs.started_at,
    runs.run_number,
    runs.is_latest,
    runs.is_series_latest,
    runs.is_simulated,
    runs.instrument,
    runs.temperatures,
    runs.request_settings,
    runs.system_hash,
    {{ factor_columns('runs') }},
    runs.judge,
    runs.judge_key,
    judging.is_judge_checked,
    runs.judged,
    runs.abstained,
    runs.unread,
    runs.abstention_rate,
    runs.abstained_with,
    runs.are_words_known,
    runs.served_models,
    runs.served_by,
    runs.system_fingerprints,
    coverage.domains,
    coalesce(coverage.prompts, 0) as prompts,
    concat_ws(' ', coverage.checksum, judging.checksum) as checksum,
    coalesce(baselines.run_number, 1) as baseline_number
from runs
left join baselines on runs.model = baselines.model and runs.condition = baselines.condition
left join judging on runs.run_key = judging.run_key
left join coverage on runs.run_key = coverage.run_key
