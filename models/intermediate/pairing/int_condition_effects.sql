{{ config(materialized='by_key', meta={'driver': 'int_condition_pairs', 'key': 'comparison_key'}) }}

select * exclude (run_key_a, model_a, run_id_a, condition_a, run_key_b, model_b, run_id_b, condition_b, are_latest)
from {{ ref('prism_warehouse', 'int_differences') }}
where {{ pair_in_batch() }} and model_a = model_b
