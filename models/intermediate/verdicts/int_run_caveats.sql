with runs as (
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status = 'published'
),

against_baseline as (
    select * from {{ ref('prism_warehouse', 'int_drift_comparisons') }}
    where is_baseline
),

unmatched_layers as (
    select
        comparisons.run_key,
        string_agg(distinct coverage.layer, ' and ' order by coverage.layer) as layers
    from against_baseline as comparisons
    inner join {{ ref('prism_warehouse', 'int_coverage') }} as coverage on comparisons.baseline_run_key = coverage.run_key
    left join {{ ref('prism_warehouse', 'int_drift_tests') }} as tests
        on
            comparisons.comparison_key = tests.comparison_key
            and coverage.vocabulary = tests.vocabulary
            and tests.domain = 'ALL'
    where comparisons.settings_conflict is null and tests.comparison_key is null
    group by comparisons.run_key
),

-- One column for each caveat: its message, or null where it does not apply.
messages as (
    select
        runs.model,
        runs.run_id,
        case when runs.is_simulated then 'These responses are simulated, and say nothing about any real model.' end
            as simulated,
        'Failed the quality gate (' || runs.failed_checks || ') and was accepted: ' || runs.accept_reason as accepted,
        case
            when
                len(runs.instruments) > 1 and not runs.are_words_known or len(runs.temperatures) > 1
                or contains(runs.system_hash, '+')
                then 'The run mixes more than one instrument, system prompt or temperature.'
        end as mixed_settings,
        nullif(concat_ws(
            ' ',
            {% for column, name in [
                ('served_models', 'models'), ('served_by', 'hosts'), ('system_fingerprints', 'system fingerprints')
            ] %}
                case
                    when len(runs.{{ column }}) > 1
                        then 'Its answers came from several {{ name }}: ' || {{ first_few('runs.' ~ column) }} || '.'
                end{{ ',' if not loop.last }}
            {% endfor %}
        ), '') as mixed_serving,
        against_baseline.served_change as serving_changed,
        case
            when not runs.is_dated and not (runs.is_series_latest and runs.run_number = 1)
                then 'The run has no timestamp or date, so its place among the runs is only the order of loading.'
        end as undated,
        case
            when runs.has_stray_dates then format(
                'Its records are dated from {} to {}. It is placed at {}, when most of its answers began.',
                runs.first_date::varchar, runs.last_date::varchar, runs.started_at::date::varchar
            )
        end as dates_disagree,
        'No prompt of layer ' || unmatched_layers.layers || ' matches the baseline, so drift there is unknown.'
            as layers_unmatched
    from runs
    left join against_baseline on runs.run_key = against_baseline.run_key
    left join unmatched_layers on runs.run_key = unmatched_layers.run_key
)

select model, run_id, replace(caveat, '_', ' ') as caveat, message
from messages unpivot (message for caveat in (
    simulated, accepted, mixed_settings, mixed_serving, serving_changed, undated, dates_disagree, layers_unmatched
))
