with runs as (
    select
        runs.run_key,
        runs.model,
        runs.condition,
        runs.run_id,
        runs.started_at,
        case
            when runs.watch_role is null then 'full'
            when runs.watch_role in ('border', 'slice') then 'check'
            else runs.watch_role
        end as watch_role,
        coalesce(published.run_number = published.baseline_number, false) as is_baseline,
        md5([
            runs.instrument, runs.system_hash, runs.wording, runs.temperatures::varchar, runs.request_settings::varchar
        ]::varchar) as settings_key,
        runs.records,
        runs.judge_key,
        -- That covers the run's identity, its records, and all that their readings depend on.
        built.fingerprint as own_fingerprint
    from {{ ref('prism_warehouse', 'int_runs') }} as runs
    left join {{ source('meta', 'built') }} as built
        on built.relation = 'int_records' and runs.run_key = built.build_key
    left join {{ ref('prism_warehouse', 'int_published_runs') }} as published
        on runs.run_key = published.run_key
    where runs.status <> 'held'
),

numbered as (
    select *, row_number() over (partition by model, condition order by started_at, run_id) as position from runs
),

-- Where the latest run of each kind stands, as each run sees it.
seen as (
    select
        *,
        max(case when watch_role = 'full' then position end) over so_far as full_position,
        max(case when watch_role = 'search' then position end) over so_far as search_position,
        max(case when watch_role = 'reference' then position end) over so_far as reference_position,
        min(case when watch_role = 'full' then position end) over from_here as next_full_position
    from numbered
    window
        so_far as (partition by model, condition order by position),
        from_here as (partition by model, condition order by position desc)
)

select
    seen.run_key,
    seen.model,
    seen.condition,
    seen.run_id,
    seen.started_at,
    seen.position,
    seen.watch_role,
    seen.is_baseline,
    full_run.run_key as full_run_key,
    next_full.run_key as next_full_run_key,
    search.run_key as search_run_key,
    -- A full run follows a trip, so answers from before it may be those of a model that has since changed.
    case when search.position between full_run.position and seen.position - 1 then search.run_key end
        as fresh_search_run_key,
    case when reference.position > greatest(full_run.position, search.position) then reference.run_key end
        as reference_run_key,
    coalesce(seen.settings_key = full_run.settings_key, false)
    and coalesce(seen.judge_key = full_run.judge_key, true) as is_comparable,
    seen.settings_key,
    case when seen.watch_role in ('search', 'check') then seen.records else 0 end as input_rows,
    md5([
        seen.own_fingerprint, full_run.own_fingerprint, search.own_fingerprint, reference.own_fingerprint,
        is_comparable::varchar, (search.position > full_run.position)::varchar,
        (reference.position > greatest(full_run.position, search.position))::varchar
    ]::varchar) as fingerprint
from seen
{% for alias, role in [
    ('full_run', 'full'), ('next_full', 'next_full'), ('search', 'search'), ('reference', 'reference')
] %}
    left join numbered as {{ alias }}
        on
            seen.model = {{ alias }}.model
            and seen.condition = {{ alias }}.condition
            and seen.{{ role }}_position = {{ alias }}.position
{% endfor %}
