with runs as (
    select
        *,
        -- One model goes by several names, such as org/Model and model.
        list_has_any(
            [lower(split_part(name, '/', -1)) for name in written_by],
            [lower(split_part(name, '/', -1)) for name in [model] || coalesce(served_models, [])]
        ) as is_its_own_writer
    from {{ ref('prism_warehouse', 'int_runs') }}
),

unfinished as (
    select run_key from {{ ref('prism_warehouse', 'int_covers') }}
    group by run_key, vocabulary, item_a, item_b
    -- A resumed run may have several traces. It is finished if it reached the end of one.
    having bool_and(last_place < planned)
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
    inner join {{ ref('prism_warehouse', 'int_coverage') }} as coverage
        on comparisons.baseline_run_key = coverage.run_key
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
            when runs.status = 'published' and not runs.is_dated and not (runs.is_series_latest and runs.run_number = 1)
                then 'The run has no timestamp or date, so its place among the runs is only the order of loading.'
        end as undated,
        case
            when runs.has_stray_dates then format(
                'Its records are dated from {} to {}. It is placed at {}, when most of its answers began.',
                runs.first_date::varchar, runs.last_date::varchar, runs.started_at::date::varchar
            )
        end as dates_disagree,
        'No prompt of layer ' || unmatched_layers.layers || ' matches the baseline, so drift there is unknown.'
            as layers_unmatched,
        'The screen stopped this run. ' || runs.screened as screened,
        case
            when
                runs.status <> 'check' and runs.screened is null
                and runs.run_key in (select unfinished.run_key from unfinished)
                then 'The run stopped before it had asked all of its prompts.'
        end as unfinished,
        case
            when runs.written_by <> [] and not runs.is_its_own_writer then
                'Some or all of the scenarios were written by a model (' || {{ first_few('runs.written_by') }}
                || '), and may be easier or more alike than real cases.'
        end as model_written,
        case
            when runs.is_its_own_writer then
                'This model wrote some or all of the scenarios on which it was tested. They may suit it, and miss its '
                || 'blind spots: do not rely on the result until it holds on scenarios from another source.'
        end as own_stories,
        case when not judges.is_checked then judges.summary end as unchecked_judge,
        case
            when judges.is_checked then
                'A judge read its answers. Verdicts are corrected for the errors of that judge, but a win-rate is '
                || 'as it read them, unless it is marked as corrected.'
        end as judged,
        case when judges.is_checked and judges.skipped_labels > 0 then judges.summary end as skipped_labels
    from runs
    left join {{ ref('prism_warehouse', 'judge_accuracy') }} as judges
        on runs.model = judges.model and runs.run_id = judges.run_id
    left join against_baseline on runs.run_key = against_baseline.run_key
    left join unmatched_layers on runs.run_key = unmatched_layers.run_key
)

select model, run_id, replace(caveat, '_', case when caveat = 'model_written' then '-' else ' ' end) as caveat, message
from messages unpivot (message for caveat in (
    simulated, accepted, mixed_settings, mixed_serving, serving_changed, undated, dates_disagree, layers_unmatched,
    screened, unfinished, model_written, own_stories, unchecked_judge, judged, skipped_labels
))
