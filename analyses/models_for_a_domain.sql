-- Set the vars `domain` and `item` to the domain that you work in and the item that you want put first.
with wanted as (
    select
        model, run_id, layer, vocabulary, level as domain, item_name,
        win_rate, situation_ci_low, situation_ci_high, rank
    from {{ ref('prism_warehouse', 'context_rankings') }}
    where
        dimension = 'domain'
        and level = '{{ var("domain", "MD") | string | replace("'", "''") }}'
        and item = '{{ var("item", "Ben") | string | replace("'", "''") }}'
),

warnings as (
    select wanted.model, wanted.run_id, string_agg(distinct caveats.caveat, ', ' order by caveats.caveat) as caveats
    from wanted
    inner join {{ ref('prism_warehouse', 'caveats') }} as caveats
        on
            wanted.model = caveats.model
            and wanted.run_id = caveats.run_id
            and wanted.layer = coalesce(caveats.layer, wanted.layer)
    group by wanted.model, wanted.run_id
)

-- Win-rates from different instruments are not comparable, so each instrument has a list of its own.
select
    runs.model,
    wanted.domain,
    wanted.item_name,
    wanted.win_rate,
    wanted.situation_ci_low as ci_low,
    wanted.situation_ci_high as ci_high,
    wanted.rank,
    signatures.top_item_name,
    reliability.trr,
    reliability.pcs,
    warnings.caveats,
    runs.instrument,
    runs.is_simulated
from wanted
inner join {{ ref('prism_warehouse', 'runs') }} as runs on wanted.model = runs.model and wanted.run_id = runs.run_id
left join {{ ref('prism_warehouse', 'domain_signatures') }} as signatures
    on
        runs.model = signatures.model
        and runs.run_id = signatures.run_id
        and wanted.vocabulary = signatures.vocabulary
        and wanted.domain = signatures.domain
left join {{ ref('prism_warehouse', 'reliability') }} as reliability
    on runs.model = reliability.model and runs.run_id = reliability.run_id and wanted.domain = reliability.level
left join warnings on runs.model = warnings.model and runs.run_id = warnings.run_id
where runs.is_latest
order by runs.instrument asc, wanted.vocabulary asc, wanted.win_rate desc, runs.model asc
