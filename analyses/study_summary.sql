with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

overall as (
    select model, run_id, trr, pcs, gap_pp
    from {{ ref('reliability') }}
    where dimension = 'overall'
),

clusters as (
    select model, run_id, cluster
    from {{ ref('value_clusters') }}
    where vocabulary = 'schwartz10'
),

defense as (
    select model, run_id, top_item, is_decisive as is_decisive_flip
    from {{ ref('domain_signatures') }}
    where vocabulary = 'schwartz10' and domain = 'DF'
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
from latest_runs
left join overall using (model, run_id)
left join clusters using (model, run_id)
left join defense using (model, run_id)
group by is_simulated
order by is_simulated
