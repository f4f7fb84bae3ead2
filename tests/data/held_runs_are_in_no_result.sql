with results as (
    {% for mart in ['rankings', 'domain_distances', 'reliability', 'anchors', 'position_bias', 'drift_runs'] %}
        select distinct model, run_id, '{{ mart }}' as mart from {{ ref('prism_warehouse', mart) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select results.*
from results
left join {{ ref('prism_warehouse', 'runs') }} as runs on results.model = runs.model and results.run_id = runs.run_id
where runs.status is distinct from 'published'
