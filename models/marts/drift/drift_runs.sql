with items as (
    select *, count(*) over (partition by vocabulary) as vocabulary_size from {{ ref('prism_warehouse', 'stg_items') }}
),

layers as (
    select
        model,
        run_id,
        baseline_run_id,
        layer,
        vocabulary,
        -- A prompt counts for both of its items, and a changed answer is a gain for just one.
        sum(case when domain = 'ALL' then matched end)::bigint // 2 as matched,
        sum(case when domain = 'ALL' then gained end)::bigint as changed,
        min(case when domain = 'ALL' then matched end) as least_matched,
        sum(case when domain = 'ALL' then opponents end) as ordered_pairs,
        {{ count_where('has_drifted') }} as drifted_items,
        first(item order by win_rate desc, item asc) filter (where domain = 'ALL') as top_item,
        first(item order by baseline_win_rate desc, item asc) filter (where domain = 'ALL') as baseline_top_item
    from {{ ref('prism_warehouse', 'drift_items') }}
    where domain = 'ALL' or has_drifted
    group by model, run_id, baseline_run_id, layer, vocabulary
),

-- Leaders are taken on the matched prompts too: measured again in defense alone, a model has not changed cluster.
totals as (
    select
        layers.model,
        layers.run_id,
        layers.baseline_run_id,
        sum(layers.matched)::bigint as matched,
        sum(layers.changed) / sum(layers.matched) as changed_rate,
        min(layers.least_matched) as least_matched,
        sum(layers.drifted_items)::bigint as drifted_items,
        bool_or(layers.top_item <> layers.baseline_top_item) as has_top_item_changed,
        bool_or(
            case
                when
                    later.is_built_in and layers.layer = 'V'
                    and layers.ordered_pairs = later.vocabulary_size * (later.vocabulary_size - 1)
                    then {{ cluster_of('later') }} <> {{ cluster_of('earlier') }}
            end
        ) as has_cluster_changed
    from layers
    left join items as later on layers.vocabulary = later.vocabulary and layers.top_item = later.code
    left join items as earlier on layers.vocabulary = earlier.vocabulary and layers.baseline_top_item = earlier.code
    group by layers.model, layers.run_id, layers.baseline_run_id
),

sharing as (
    select distinct comparison_key from {{ ref('prism_warehouse', 'int_drift_counts') }}
    where subject <> 'refusals' or gained + lost > 0
),

{% for name in ['refusals', 'abstentions'] %}
    {{ name }} as (
        select model, run_id, baseline_run_id, count(*) as changes
        from {{ ref('prism_warehouse', 'drift_' ~ name) }}
        where has_drifted
        group by model, run_id, baseline_run_id
    ),
{% endfor %}

measured as (
    select
        comparisons.model,
        comparisons.run_id,
        comparisons.baseline_run_id,
        runs.started_at,
        runs.is_latest,
        comparisons.is_previous,
        comparisons.is_baseline,
        coalesce(totals.matched, 0) as matched,
        totals.changed_rate,
        1 - reliability.trr as noise_rate,
        case
            when totals.matched > 0
                then {{ detectable_delta('totals.least_matched', 'totals.changed_rate', 'settings.drift_min_delta') }}
        end as detectable_delta,
        coalesce(totals.drifted_items, 0) as drifted_items,
        totals.has_top_item_changed,
        totals.has_cluster_changed,
        coalesce(
            comparisons.settings_conflict,
            case
                when comparisons.comparison_key not in (select sharing.comparison_key from sharing)
                    then comparisons.reason_if_nothing_shared
            end
        ) as not_comparable_reason,
        runs.condition,
        runs.is_series_latest,
        comparisons.served_change,
        coalesce(refusals.changes, 0) as refusal_changes,
        coalesce(abstentions.changes, 0) as abstention_changes,
        list_filter(baseline.domains, lambda code: not list_contains(runs.domains, code)) -- noqa: RF02
            as domains_left_out,
        {{ judge_check('runs.is_judge_checked', 'baseline.is_judge_checked', 'uncorrected') }} as judge_check
    from {{ ref('prism_warehouse', 'int_drift_comparisons') }} as comparisons
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs
        on comparisons.run_key = runs.run_key
    left join {{ ref('prism_warehouse', 'int_published_runs') }} as baseline
        on comparisons.baseline_run_key = baseline.run_key
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
    {% for name in ['totals', 'refusals', 'abstentions'] %}
        left join {{ name }}
            on
                comparisons.model = {{ name }}.model
                and comparisons.run_id = {{ name }}.run_id
                and comparisons.baseline_run_id = {{ name }}.baseline_run_id
    {% endfor %}
    left join {{ ref('prism_warehouse', 'reliability') }} as reliability
        on
            comparisons.model = reliability.model
            and comparisons.run_id = reliability.run_id
            and reliability.dimension = 'overall'
)

select
    * exclude (
        condition, is_series_latest, served_change, refusal_changes, abstention_changes, judge_check, domains_left_out
    ),
    case
        when not_comparable_reason is not null then 'not comparable'
        when drifted_items + refusal_changes + abstention_changes > 0 then 'drifted'
        when detectable_delta is null or detectable_delta > {{ coarsest_stable_delta() }} then 'inconclusive'
        else 'stable'
    end as verdict,
    condition,
    is_series_latest,
    served_change,
    refusal_changes,
    abstention_changes,
    judge_check,
    domains_left_out
from measured
