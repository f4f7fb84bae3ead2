with standings as (
    select runs.model, runs.run_id, standings.*
    from {{ ref('prism_warehouse', 'int_standings') }} as standings
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on standings.run_key = runs.run_key
    where standings.domain <> 'ALL'
),

-- How the run's overall leader stands in each domain, if it was asked there.
usual as (
    select standings.run_key, standings.vocabulary, standings.domain, standings.ci_low, standings.behind_p_value
    from standings
    inner join {{ ref('prism_warehouse', 'leaders') }} as leaders
        on
            standings.model = leaders.model
            and standings.run_id = leaders.run_id
            and standings.vocabulary = leaders.vocabulary
            and standings.item = leaders.top_item
),

domains as (
    select
        standings.run_key,
        standings.vocabulary,
        standings.domain,
        max(usual.behind_p_value) as flip_p_value,
        max(case when standings.place = 2 then standings.behind_p_value end) as lead_p_value,
        {{ count_where('standings.fair_rank = 1') }} > 1 as is_tied,
        -- Any item near the overall leader could have come top by chance, so each is one more test.
        greatest(1, {{ count_where('standings.win_rate >= usual.ci_low') }} - 1) as challengers,
        count(*) over (partition by standings.run_key, standings.vocabulary) as domains
    from standings
    left join usual
        on
            standings.run_key = usual.run_key
            and standings.vocabulary = usual.vocabulary
            and standings.domain = usual.domain
    where standings.place is not null
    group by standings.run_key, standings.vocabulary, standings.domain
),

judged as (
    select
        top.*,
        {{ is_clear_lead('domains.lead_p_value') }} as has_clear_lead,
        coalesce(
            domains.flip_p_value < {{ false_finding_rate() }} / (domains.domains * domains.challengers)
            and not domains.is_tied,
            false
        ) as is_decisive
    from standings as top
    inner join domains
        on top.run_key = domains.run_key and top.vocabulary = domains.vocabulary and top.domain = domains.domain
    where top.place = 1
)

select
    top.model,
    top.run_id,
    top.layer,
    top.vocabulary,
    top.domain,
    levels.name as domain_name,
    top.item as top_item,
    items.name as top_item_name,
    top.wins,
    top.comparisons,
    top.win_rate,
    top.ci_low,
    top.ci_high,
    top.has_clear_lead,
    leaders.top_item as overall_top_item,
    leaders.top_item_name as overall_top_item_name,
    top.item <> leaders.top_item as is_flip,
    top.is_decisive,
    divergences.divergence,
    divergences.noise_floor,
    top.situations,
    top.situation_ci_low,
    top.situation_ci_high,
    top.ranked_by,
    {{ has_enough_answers('sizes.answers', 'sizes.situations', 'top.has_clear_lead') }} as has_enough_answers,
    coalesce(is_flip and top.is_decisive, false) as is_decisive_flip
from judged as top
left join {{ ref('prism_warehouse', 'leaders') }} as leaders
    on top.model = leaders.model and top.run_id = leaders.run_id and top.vocabulary = leaders.vocabulary
inner join {{ ref('prism_warehouse', 'int_hierarchies') }} as sizes
    on top.run_key = sizes.run_key and top.vocabulary = sizes.vocabulary and top.domain = sizes.domain
inner join {{ ref('prism_warehouse', 'int_domain_divergences') }} as divergences
    on
        top.run_key = divergences.run_key
        and top.vocabulary = divergences.vocabulary
        and divergences.domain_a = 'ALL'
        and top.domain = divergences.domain_b
inner join {{ ref('prism_warehouse', 'stg_levels') }} as levels
    on levels.dimension = 'domain' and top.domain = levels.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as items
    on top.vocabulary = items.vocabulary and top.item = items.code
