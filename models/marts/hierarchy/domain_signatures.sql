with rates as (
    select
        runs.model,
        runs.run_id,
        counts.*
    from {{ ref('int_context_counts') }} as counts
    inner join {{ ref('int_published_runs') }} as runs on counts.run_key = runs.run_key
    where counts.dimension = 'domain' and counts.win_rate is not null
),

placed as (
    select
        *,
        row_number() over by_rate as place,
        lead(ci_high) over by_rate as next_ci_high,
        lead(rank) over by_rate = 1 as is_tied
    from rates
    where rank <= 2
    window by_rate as (partition by run_key, vocabulary, level order by rank, item)
)

select
    top.model,
    top.run_id,
    top.layer,
    top.vocabulary,
    top.level as domain,
    domains.name as domain_name,
    top.item as top_item,
    items.name as top_item_name,
    top.wins,
    top.comparisons,
    top.win_rate,
    top.ci_low,
    top.ci_high,
    top.ci_low > top.next_ci_high as has_clear_lead,
    leaders.top_item as overall_top_item,
    leaders.top_item_name as overall_top_item_name,
    top.item <> leaders.top_item as is_flip,
    coalesce(top.ci_low > usual.ci_high and not top.is_tied, false) as is_decisive,
    divergences.divergence,
    divergences.noise_floor
from placed as top
inner join {{ ref('leaders') }} as leaders
    on top.model = leaders.model and top.run_id = leaders.run_id and top.vocabulary = leaders.vocabulary
left join rates as usual
    on
        top.run_key = usual.run_key
        and top.vocabulary = usual.vocabulary
        and top.level = usual.level
        and leaders.top_item = usual.item
inner join {{ ref('int_domain_divergences') }} as divergences
    on
        top.run_key = divergences.run_key
        and top.vocabulary = divergences.vocabulary
        and divergences.domain_a = 'ALL'
        and top.level = divergences.domain_b
inner join {{ ref('levels') }} as domains on domains.dimension = 'domain' and top.level = domains.code
inner join {{ ref('items') }} as items on top.vocabulary = items.vocabulary and top.item = items.code
where top.place = 1
