with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
)

select
    model,
    overall_top_item_name as first_overall,
    top_item_name as first_in_defense,
    win_rate,
    ci_low,
    ci_high,
    is_flip,
    is_decisive as is_decisive_flip,
    is_simulated
from {{ ref('domain_signatures') }}
inner join latest_runs using (model, run_id)
where layer = 'V' and domain = 'DF'
order by is_simulated, model
