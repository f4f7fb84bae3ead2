{{ config(materialized='view') }}

with pairs as (
    select {{ pair_identity() }}, settings_conflict, reason_if_nothing_shared, differing_settings
    from {{ ref('prism_warehouse', 'int_run_pairs') }}

    union all by name
    select {{ pair_identity() }}, count(distinct scenario_key) as scenarios
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
    where counts_for_a
    group by {{ pair_identity() }}
)

select
    model_a, run_id_a, condition_a, model_b, run_id_b, condition_b, are_latest,
    coalesce(max(scenarios), 0) as scenarios,
    max(scenarios) is not null as is_comparable,
    case
        when max(scenarios) is null then coalesce(max(settings_conflict), max(reason_if_nothing_shared))
    end as not_comparable_reason,
    max(differing_settings) as differing_settings
from pairs
group by {{ pair_identity() }}
