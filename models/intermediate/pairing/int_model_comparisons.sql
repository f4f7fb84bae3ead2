with latest as (
    select * from {{ ref('int_published_runs') }}
    where is_latest
)

select
    {{ run_pair_columns('one', 'other') }},
    one.run_key as run_key_a,
    other.run_key as run_key_b,
    one.model as model_a,
    other.model as model_b,
    one.run_id as run_id_a,
    other.run_id as run_id_b
from latest as one
inner join latest as other on one.run_key < other.run_key
where {{ why_not_comparable('one', 'other') }} is null
