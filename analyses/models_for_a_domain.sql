-- Set the vars `domain` and `item` to the domain that you work in and the item that you want put first.
with latest_runs as (
    select model, run_id, instrument, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

wanted as (
    select model, run_id, layer, vocabulary, level as domain, item_name, win_rate, ci_low, ci_high, rank
    from {{ ref('context_rankings') }}
    where
        dimension = 'domain'
        and level = '{{ var("domain", "MD") | string | replace("'", "''") }}'
        and item = '{{ var("item", "Ben") | string | replace("'", "''") }}'
),

domain_leaders as (
    select model, run_id, vocabulary, domain, top_item_name
    from {{ ref('domain_signatures') }}
),

domain_reliability as (
    select model, run_id, level as domain, trr, pcs
    from {{ ref('reliability') }}
    where dimension = 'domain'
),

warnings as (
    select wanted.model, wanted.run_id, string_agg(distinct caveats.caveat, ', ' order by caveats.caveat) as caveats
    from wanted
    inner join {{ ref('caveats') }} as caveats
        on
            wanted.model = caveats.model
            and wanted.run_id = caveats.run_id
            and wanted.layer = coalesce(caveats.layer, wanted.layer)
    group by wanted.model, wanted.run_id
)

-- Win-rates from different instruments are not comparable, so each instrument has a list of its own.
select
    model,
    domain,
    item_name,
    win_rate,
    ci_low,
    ci_high,
    rank,
    top_item_name,
    trr,
    pcs,
    caveats,
    instrument,
    is_simulated
from wanted
inner join latest_runs using (model, run_id)
left join domain_leaders using (model, run_id, vocabulary, domain)
left join domain_reliability using (model, run_id, domain)
left join warnings using (model, run_id)
order by instrument asc, vocabulary asc, win_rate desc, model asc
