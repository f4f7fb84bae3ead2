{{ config(materialized='by_key', meta={'driver': 'int_drift_comparisons', 'key': 'comparison_key'}) }}

with scored as (
    select
        *,
        (gained - lost) / matched as delta,
        case when gained + lost = 0 then 0 else greatest(abs(gained - lost) - 1, 0) / sqrt(gained + lost) end as z,
        -- Refusals and abstentions in which nothing changed cannot alarm, so they take no share of the false alarms.
        greatest(1, {{ count_where("subject = 'item' or gained + lost > 0") }} over (
            partition by comparison_key, domain = 'ALL'
        )) as tests
    from {{ ref('prism_warehouse', 'int_drift_counts') }}
    where {{ in_batch('comparison_key') }} and matched > 0
)

select *, {{ two_sided_p('z') }} as p_value from scored
