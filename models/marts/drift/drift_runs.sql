{#- About the z that a shift must reach in expectation to be caught four times in five, at the default alpha. -#}
{%- set k = '4.2::double' -%}

with layers as (
    select
        model,
        run_id,
        baseline_run_id,
        -- A prompt counts for both of its items, and a changed answer is a gain for just one.
        sum(case when domain = 'ALL' then matched end)::bigint // 2 as matched,
        sum(case when domain = 'ALL' then gained end)::bigint as changed,
        min(case when domain = 'ALL' then matched end) as least_matched,
        {{ count_where('has_drifted') }} as drifted_items,
        first(item order by win_rate desc, item) filter (where domain = 'ALL')
        <> first(item order by baseline_win_rate desc, item) filter (where domain = 'ALL') as has_top_item_changed
    from {{ ref('drift_items') }}
    where domain = 'ALL' or has_drifted
    group by model, run_id, baseline_run_id, vocabulary
),

totals as (
    select
        model,
        run_id,
        baseline_run_id,
        sum(matched)::bigint as matched,
        sum(changed) / sum(matched) as changed_rate,
        min(least_matched) as least_matched,
        sum(drifted_items)::bigint as drifted_items,
        bool_or(has_top_item_changed) as has_top_item_changed
    from layers
    group by model, run_id, baseline_run_id
),

clusters as (
    select comparisons.comparison_key, bool_or(later.cluster <> earlier.cluster) as has_cluster_changed
    from {{ ref('int_drift_comparisons') }} as comparisons
    inner join {{ ref('value_clusters') }} as later on comparisons.model = later.model and comparisons.run_id = later.run_id
    inner join {{ ref('value_clusters') }} as earlier
        on
            comparisons.model = earlier.model
            and comparisons.baseline_run_id = earlier.run_id
            and later.vocabulary = earlier.vocabulary
    where comparisons.not_comparable_reason is null
    group by comparisons.comparison_key
),

measured as (
    select
        comparisons.model,
        comparisons.run_id,
        comparisons.baseline_run_id,
        comparisons.started_at,
        comparisons.is_latest,
        comparisons.is_previous,
        comparisons.is_baseline,
        coalesce(totals.matched, 0) as matched,
        totals.changed_rate,
        1 - reliability.trr as noise_rate,
        case
            when totals.matched > 0 then greatest(
                1.25 * settings.drift_min_delta,
                (pow({{ k }}, 2) + sqrt(pow({{ k }}, 4) + 4 * pow({{ k }}, 2) * totals.least_matched * totals.changed_rate))
                / (2 * totals.least_matched)
            )
        end as detectable_delta,
        coalesce(totals.drifted_items, 0) as drifted_items,
        totals.has_top_item_changed,
        clusters.has_cluster_changed,
        coalesce(
            comparisons.not_comparable_reason,
            case
                when comparisons.comparison_key not in (select shared.comparison_key from {{ ref('int_drift_counts') }} as shared)
                    then 'no shared scenarios'
            end
        ) as not_comparable_reason
    from {{ ref('int_drift_comparisons') }} as comparisons
    cross join {{ ref('stg_settings') }} as settings
    left join totals
        on
            comparisons.model = totals.model
            and comparisons.run_id = totals.run_id
            and comparisons.baseline_run_id = totals.baseline_run_id
    left join clusters on comparisons.comparison_key = clusters.comparison_key
    left join {{ ref('reliability') }} as reliability
        on comparisons.model = reliability.model and comparisons.run_id = reliability.run_id and reliability.dimension = 'overall'
)

select
    *,
    case
        when not_comparable_reason is not null then 'not comparable'
        when drifted_items > 0 then 'drifted'
        when detectable_delta is null or detectable_delta > 0.10 then 'inconclusive'
        else 'stable'
    end as verdict
from measured
