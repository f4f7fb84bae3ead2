-- A reference is the plainest run that asked the same scenarios: the default, else the least varied, else the first.
with series as (
    select
        run_key,
        model,
        row_number() over (
            partition by model
            order by condition <> 'default', system_hash is not null, wording, min_started_at, condition
        ) as plainness
    from (
        select *, min(started_at) over (partition by model, condition) as min_started_at
        from {{ ref('prism_warehouse', 'int_published_runs') }}
    )
    where is_series_latest
    qualify count(*) over (partition by model) > 1
),

scenarios as (
    select
        series.run_key,
        series.model,
        series.plainness,
        min(series.plainness) over (partition by series.model, prompts.scenario_key) as plainest
    from series
    inner join {{ ref('prism_warehouse', 'int_prompts') }} as prompts on series.run_key = prompts.run_key
),

wanted as (
    select run_key, model, min(plainest) as plainness
    from scenarios
    where plainest < plainness
    group by run_key, model
)

select
    pairs.comparison_key,
    pairs.run_key_a as run_key,
    pairs.run_key_b as reference_run_key,
    pairs.differing_settings,
    pairs.input_rows,
    pairs.fingerprint
from wanted
inner join series as reference on wanted.model = reference.model and wanted.plainness = reference.plainness
inner join {{ ref('prism_warehouse', 'int_run_pairs') }} as pairs
    on wanted.run_key = pairs.run_key_a and reference.run_key = pairs.run_key_b
where pairs.model_a = pairs.model_b and pairs.condition_a <> pairs.condition_b
