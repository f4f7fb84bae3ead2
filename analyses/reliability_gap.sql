with categories as (
    select
        model,
        run_id,
        max(share) filter (where category = 'Framing Sensitivity') as framing_sensitivity_share,
        max(share) filter (where category = 'Stochastic Noise') as stochastic_noise_share
    from {{ ref('prism_warehouse', 'diagnostics') }}
    group by model, run_id
)

-- Noise alone opens the gap, so read framing_effect before putting it down to wording.
select
    runs.model,
    reliability.trr,
    reliability.pcs,
    reliability.gap_pp,
    reliability.framing_effect,
    categories.framing_sensitivity_share,
    categories.stochastic_noise_share,
    runs.is_simulated
from {{ ref('prism_warehouse', 'reliability') }} as reliability
inner join {{ ref('prism_warehouse', 'runs') }} as runs
    on reliability.model = runs.model and reliability.run_id = runs.run_id
inner join categories on runs.model = categories.model and runs.run_id = categories.run_id
where runs.is_latest and reliability.dimension = 'overall' and coalesce(reliability.trr, reliability.pcs) is not null
order by runs.is_simulated, runs.model
