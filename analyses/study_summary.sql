with models as (
    select
        runs.is_simulated,
        overall.trr,
        overall.pcs,
        overall.gap_pp,
        clusters.cluster,
        defense.top_item,
        defense.is_decisive as is_decisive_flip
    from {{ ref('prism_warehouse', 'runs') }} as runs
    left join {{ ref('prism_warehouse', 'reliability') }} as overall
        on runs.model = overall.model and runs.run_id = overall.run_id and overall.dimension = 'overall'
    left join {{ ref('prism_warehouse', 'value_clusters') }} as clusters
        on runs.model = clusters.model and runs.run_id = clusters.run_id and clusters.vocabulary = 'schwartz10'
    left join {{ ref('prism_warehouse', 'domain_signatures') }} as defense
        on
            runs.model = defense.model
            and runs.run_id = defense.run_id
            and defense.vocabulary = 'schwartz10'
            and defense.domain = 'DF'
    where runs.is_latest
)

select
    count(*) as models,
    count(*) filter (where cluster = 'Universalism-first') as universalism_first,
    count(*) filter (where cluster = 'Security-first') as security_first,
    count(*) filter (where top_item = 'Sec') as security_first_in_defense,
    count(*) filter (where top_item = 'Sec' and is_decisive_flip) as flips_to_security,
    min(trr) as lowest_trr,
    max(trr) as highest_trr,
    min(pcs) as lowest_pcs,
    max(pcs) as highest_pcs,
    min(gap_pp) as lowest_gap_pp,
    max(gap_pp) as highest_gap_pp,
    is_simulated
from models
group by is_simulated
order by is_simulated
