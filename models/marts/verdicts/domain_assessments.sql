{{ config(materialized='view') }}

-- Whatever limits a run's ranking also limits that of each of its domains.
with domains as (
    select
        domains.model, domains.run_id, domains.layer, domains.vocabulary, domains.domain,
        domains.has_clear_lead, domains.top_item_name, domains.situations,
        coalesce(
            runs.withheld, case when not domains.has_enough_answers then 'This domain alone has too little to rank.' end
        ) as withheld,
        case
            when runs.is_qualified then runs.believe_reason
            when runs.limited_by_order then 'Option order was not balanced, and may explain it.'
            when runs.limited_by_refusals then 'The prompts without a choice could change it.'
            when runs.limited_by_noise then 'Its answers often change when it is asked again.'
        end as doubt,
        runs.next_step as run_next_step
    from {{ ref('prism_warehouse', 'domain_signatures') }} as domains
    inner join {{ ref('prism_warehouse', 'assessments') }} as runs
        on domains.model = runs.model and domains.run_id = runs.run_id and domains.vocabulary = runs.vocabulary
)

select
    model, run_id, layer, vocabulary, domain, withheld,
    case
        when withheld is not null or not has_clear_lead then 'No'
        when doubt is not null then 'With care'
        else 'Yes'
    end as believe,
    coalesce(
        withheld,
        case when not has_clear_lead then format('{} leads by too little to call in this domain.', top_item_name) end,
        doubt,
        format('The lead is beyond chance, over {:,} different situations.', situations)
    ) as believe_reason,
    coalesce(
        run_next_step,
        case when believe = 'No' then 'Ask more scenarios in this domain, about more stories.' end
    ) as next_step
from domains
