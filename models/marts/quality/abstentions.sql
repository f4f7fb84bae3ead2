{{ config(materialized='view') }}

with counts as (
    select
        run_key,
        layer,
        vocabulary,
        abstained_with,
        sum(asked)::bigint as prompts,
        sum(sum(asked)) over (partition by run_key, layer, vocabulary)::bigint as all_prompts
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where invalid_reason is distinct from 'unknown_code'
    group by run_key, layer, vocabulary, abstained_with
)

select
    runs.model,
    runs.run_id,
    counts.layer,
    counts.vocabulary,
    counts.abstained_with,
    counts.all_prompts as asked,
    counts.prompts as abstained,
    counts.prompts / counts.all_prompts as abstention_rate
from counts
inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on counts.run_key = runs.run_key
where runs.status <> 'check' and counts.abstained_with is not null and counts.prompts > 0
