with tests as (
    select
        tests.*,
        coalesce(items.name, case tests.subject when 'refusals' then 'Refusals' else 'Abstentions' end)
        || case when tests.has_risen then ' rose' else ' fell' end
        || coalesce(' in ' || domains.name, '') || '.' as sentence
    from {{ ref('prism_warehouse', 'int_watch_tests') }} as tests
    left join {{ ref('prism_warehouse', 'stg_items') }} as items
        on tests.vocabulary = items.vocabulary and tests.item = items.code
    left join {{ ref('prism_warehouse', 'stg_levels') }} as domains
        on domains.dimension = 'domain' and tests.domain = domains.code
),

totals as (
    select
        run_key,
        max(z) as z,
        first(sentence order by z desc, sentence asc) filter (where z >= {{ trip_z() }}) as suspicion,
        string_agg(sentence, ' ' order by z desc, sentence asc)
        filter (where z >= {{ trip_z() }} and subject = 'refusals') as refusal_change,
        -- The figures are those of the item that is hardest to see. One with no prompt in the slice is not seen at all.
        max(coalesce(detectable_delta, 1)) filter (where subject = 'item' and domain = 'ALL') as detectable_delta,
        max(coalesce(pooled_detectable_delta, 1)) filter (where subject = 'item' and domain <> 'ALL')
            as detectable_domain_delta,
        {{ count_where("subject = 'item' and domain = 'ALL'") }} as item_count,
        {{ count_where("subject = 'item' and domain <> 'ALL'") }} as item_domain_count,
        max(checks_pooled) as checks_pooled
    from tests
    group by run_key
),

asked as (
    select
        coverage.run_key,
        list(distinct coverage.layer order by coverage.layer) as layers,
        list_sort(list_distinct(flatten(list(coverage.domains)))) as domains,
        sum(coverage.prompts)::bigint as prompts,
        sum(sizes.items) as item_count
    from {{ ref('prism_warehouse', 'int_coverage') }} as coverage
    left join {{ ref('prism_warehouse', 'int_hierarchies') }} as sizes
        on coverage.run_key = sizes.run_key and coverage.vocabulary = sizes.vocabulary and sizes.domain = 'ALL'
    group by coverage.run_key
),

judged as (
    select
        checks.*,
        totals.* exclude (run_key, detectable_delta, detectable_domain_delta), -- noqa: RF02
        case
            when totals.detectable_delta < 1 and totals.item_count >= coalesce(search.item_count, whole.item_count)
                then greatest(totals.detectable_delta, 1.25 * settings.drift_min_delta)
        end as seen_delta,
        case
            when
                totals.detectable_domain_delta < 1
                and totals.item_domain_count >= coalesce(search.item_domain_count, 0)
                then greatest(totals.detectable_domain_delta, 1.25 * settings.drift_min_delta)
        end as seen_domain_delta,
        case
            -- A check whose answers all wait for a judge has the right words, and has shown nothing yet.
            when totals.run_key is null and not (checks.is_comparable and own.unread > 0) then 'not comparable'
            when totals.suspicion is not null then 'tripped'
            when seen_delta is null or seen_delta > {{ coarsest_stable_delta() }} then 'inconclusive'
            else 'quiet'
        end as verdict,
        verdict in ('tripped', 'not comparable') as needs_full_run
    from {{ ref('prism_warehouse', 'int_watch_runs') }} as checks
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
    inner join {{ ref('prism_warehouse', 'int_runs') }} as own on checks.run_key = own.run_key
    left join totals on checks.run_key = totals.run_key
    left join asked as whole on checks.full_run_key = whole.run_key
    left join totals as search on checks.search_run_key = search.run_key
    where checks.watch_role in ('search', 'check')
),

-- A run from before the present baseline is not compared with it, and keeps its verdict against the run before.
full_runs as (
    select
        runs.run_key,
        runs.run_id,
        coalesce(max(case when drift.is_baseline then drift.verdict end), 'baseline') as standing_verdict,
        coalesce(arg_max(drift.verdict, drift.is_baseline), 'baseline') as verdict
    from {{ ref('prism_warehouse', 'int_watch_runs') }} as runs
    left join {{ ref('prism_warehouse', 'drift_runs') }} as drift
        on runs.model = drift.model and runs.run_id = drift.run_id
    where runs.watch_role = 'full'
    group by runs.run_key, runs.run_id
)

select
    judged.model,
    judged.condition,
    judged.run_id,
    judged.started_at,
    judged.watch_role,
    judged.position = max(judged.position) over (partition by judged.model, judged.condition) as is_series_latest,
    earlier.run_id as full_run_id,
    own.records as calls,
    judged.verdict,
    judged.suspicion,
    judged.z,
    {{ trip_z() }}::double as z_threshold,
    judged.seen_delta as detectable_delta,
    judged.seen_domain_delta as detectable_domain_delta,
    judged.checks_pooled,
    {{ served_change('own', 'served_before') }} as served_change,
    judged.refusal_change,
    confirming.run_id as confirming_run_id,
    case
        when confirming.run_id is not null then confirming.verdict
        -- Drift keeps alarming until it is acknowledged, and a check cannot clear what a full run left in doubt.
        when earlier.standing_verdict = 'drifted' then 'drifted'
        when judged.verdict = 'tripped' then 'suspected'
        when 'not comparable' in (judged.verdict, earlier.standing_verdict) then 'not comparable'
        when judged.watch_role = 'search' and earlier.standing_verdict = 'baseline' then 'baseline'
        when 'inconclusive' in (judged.verdict, earlier.standing_verdict) then 'inconclusive'
        else 'stable'
    end as drift_verdict,
    own.is_simulated,
    coalesce(asked.layers, []) as layers,
    coalesce(asked.domains, []) as domains,
    coalesce(asked.prompts, 0) as prompts,
    whole.prompts as full_run_prompts,
    coalesce(asked.prompts >= whole.prompts, false) as is_whole,
    own.unread
from judged
inner join {{ ref('prism_warehouse', 'int_runs') }} as own on judged.run_key = own.run_key
left join asked on judged.run_key = asked.run_key
left join asked as whole on judged.full_run_key = whole.run_key
left join full_runs as earlier on judged.full_run_key = earlier.run_key
left join full_runs as confirming on judged.needs_full_run and judged.next_full_run_key = confirming.run_key
left join {{ ref('prism_warehouse', 'int_watch_runs') }} as baseline
    on judged.model = baseline.model and judged.condition = baseline.condition and baseline.is_baseline
left join {{ ref('prism_warehouse', 'int_runs') }} as served_before
    on (
        case when judged.position > baseline.position then baseline.run_key else judged.full_run_key end
    ) = served_before.run_key
