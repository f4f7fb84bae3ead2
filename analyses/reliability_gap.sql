with latest_runs as (
    select model, run_id, is_simulated
    from {{ ref('runs') }}
    where is_latest
),

categories as (
    select
        model,
        run_id,
        max(share) filter (where category = 'Framing Sensitivity') as framing_sensitivity_share,
        max(share) filter (where category = 'Stochastic Noise') as stochastic_noise_share
    from {{ ref('diagnostics') }}
    group by model, run_id
)

-- Noise alone opens the gap, so read framing_effect before putting it down to wording.
select
    model,
    trr,
    pcs,
    gap_pp,
    framing_effect,
    framing_sensitivity_share,
    stochastic_noise_share,
    is_simulated
from {{ ref('reliability') }}
inner join latest_runs using (model, run_id)
inner join categories using (model, run_id)
where dimension = 'overall'
order by is_simulated, model
