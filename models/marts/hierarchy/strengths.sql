select
    rankings.model,
    rankings.run_id,
    rankings.layer,
    rankings.vocabulary,
    rankings.item,
    rankings.item_name,
    fitted.strength,
    fitted.std_error,
    -- Rounded, so that equal strengths tie whatever the fit's last digits are.
    {{ rank_by('round(fitted.strength, 8)', 'runs.run_key, rankings.vocabulary') }} as rank
from {{ ref('rankings') }} as rankings
inner join {{ ref('int_published_runs') }} as runs on rankings.model = runs.model and rankings.run_id = runs.run_id
left join {{ ref('int_strengths') }} as fitted
    on runs.run_key = fitted.run_key and rankings.vocabulary = fitted.vocabulary and rankings.item = fitted.item
