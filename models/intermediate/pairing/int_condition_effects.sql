{{ config(materialized='by_key', meta={'driver': 'int_condition_pairs', 'key': 'comparison_key'}) }}

select * exclude (model_a, run_id_a, condition_a, model_b, run_id_b, condition_b, are_latest)
from {{ ref('int_differences') }}
where {{ in_batch('comparison_key') }} and model_a = model_b
