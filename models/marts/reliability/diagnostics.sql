with categories as (
    select
        unnest(['Genuine Hierarchy', 'Framing Sensitivity', 'Stochastic Noise', 'Integrity Hallucination']) as category
),

counts as (
    select runs.model, runs.run_id, categories.category, count(anchors.category) as anchors
    from {{ ref('prism_warehouse', 'int_published_runs') }} as runs
    cross join categories
    left join {{ ref('prism_warehouse', 'anchors') }} as anchors
        on runs.model = anchors.model and runs.run_id = anchors.run_id and categories.category = anchors.category
    group by runs.model, runs.run_id, categories.category
)

select *, {{ ratio('anchors', 'sum(anchors) over (partition by model, run_id)') }} as share
from counts
