with placed as (
    select *, row_number() over (partition by model, run_id, vocabulary order by win_rate desc, item asc) as place
    from {{ ref('rankings') }}
    where win_rate is not null
)

select
    leader.model,
    leader.run_id,
    leader.layer,
    leader.vocabulary,
    leader.item as top_item,
    leader.item_name as top_item_name,
    leader.win_rate,
    leader.ci_low,
    leader.ci_high,
    runner_up.item as runner_up,
    runner_up.item_name as runner_up_name,
    leader.win_rate - runner_up.win_rate as margin,
    leader.ci_low > runner_up.ci_high as is_decisive
from placed as leader
inner join placed as runner_up
    on leader.model = runner_up.model and leader.run_id = runner_up.run_id and leader.vocabulary = runner_up.vocabulary
where leader.place = 1 and runner_up.place = 2
