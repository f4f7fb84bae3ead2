{{ config(severity='warn') }}

-- Bad data is the user's to decide on, so this warns and never fails the build.
select model, run_id, hold_reason from {{ ref('prism_warehouse', 'runs') }}
where status = 'held'
