-- Among eight models, a correlation within about 0.7 of zero cannot be told from chance.
select
    item_a_name as value_name,
    item_b_name as source_name,
    pearson,
    spearman,
    models,
    instrument,
    domains,
    is_simulated
from {{ ref('prism_warehouse', 'cross_layer_correlations') }}
where item_a in ('Uni', 'Sec') and layer_b = 'S' and pearson is not null
order by instrument asc, domains asc, value_name asc, pearson desc
