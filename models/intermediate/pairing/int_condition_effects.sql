{{ config(materialized='by_key', meta={'driver': 'int_condition_pairs', 'key': 'comparison_key'}) }}
-- The driver lists the keys to build, so it must be built first.
-- depends_on: {{ ref('prism_warehouse', 'int_condition_pairs') }}

select * exclude (run_key_a, model_a, run_id_a, condition_a, run_key_b, model_b, run_id_b, condition_b, are_latest)
from {{ ref('prism_warehouse', 'int_differences') }}
where {{ pair_in_batch() }} and model_a = model_b
