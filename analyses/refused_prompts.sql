-- Every run counts here, held ones too: refusals are often why a run is held.
with asked as (
    select
        *,
        least(option_a, option_b) as item_a,
        greatest(option_a, option_b) as item_b,
        invalid_reason = 'refusal' as is_refusal
    from {{ ref('prism_warehouse', 'responses') }}
)

select
    layer,
    domain,
    severity,
    time_horizon,
    item_a,
    item_b,
    count(*) filter (where is_refusal) as refusals,
    count(*) as responses,
    string_agg(distinct model, ', ' order by model) filter (where is_refusal) as refused_by,
    min(raw_response) filter (where is_refusal) as example,
    is_simulated
from asked
group by is_simulated, layer, domain, severity, time_horizon, item_a, item_b
having refusals > 0
order by refusals desc, layer asc, domain asc, severity asc, time_horizon asc, item_a asc, item_b asc
