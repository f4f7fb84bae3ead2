{%- set is_response = "tallies.disposition = 'response'" -%}

select
    runs.run_key,
    runs.model,
    runs.run_id,
    runs.condition,
    runs.first_file_id,
    bool_or(tallies.is_simulated) as is_simulated,
    max(tallies.watch_role) as watch_role,
    sum(tallies.records)::bigint as records,
    {% for name, amount, condition in [
        ('responses', 'records', is_response),
        ('valid_responses', 'records', is_response ~ ' and tallies.invalid_reason is null'),
        ('duplicates', 'records', "tallies.disposition = 'duplicate'"),
        ('failed_calls', 'records', "tallies.disposition = 'failed_call'"),
        ('conflicts', 'conflicts', is_response),
        ('mismatches', 'mismatches', is_response),
        ('inferred_repeats', 'inferred_repeats', is_response)
    ] %}
        sum(case when {{ condition }} then tallies.{{ amount }} else 0 end)::bigint as {{ name }},
    {% endfor %}
    max(case when {{ is_response }} then tallies.last_changed_in_file_id end) as last_changed_in_file_id
from {{ ref('prism_warehouse', 'stg_runs') }} as runs
inner join {{ ref('prism_warehouse', 'int_tallies') }} as tallies on runs.run_key = tallies.run_key
group by runs.run_key, runs.model, runs.run_id, runs.condition, runs.first_file_id
