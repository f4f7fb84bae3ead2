{%- set is_response = "tallies.disposition = 'response'" -%}

with tallies as (
    select * from {{ ref('prism_warehouse', 'int_tallies') }}
),

totals as (
    select
        runs.run_key,
        runs.model,
        runs.run_id,
        runs.condition,
        runs.first_file_id,
        bool_or(tallies.is_simulated) as is_simulated,
        max(tallies.watch_role) as watch_role,
        -- A run that was resumed after its screen is no longer stopped.
        first(tallies.screened order by tallies.last_timestamp desc nulls last, tallies.screened asc nulls last)
            as screened,
        list_sort(list_distinct(list(tallies.written_by))) as written_by,
        sum(tallies.records)::bigint as records,
        {% for name, amount, condition in [
            ('responses', 'records', is_response),
            ('valid_responses', 'records', is_response ~ ' and tallies.invalid_reason is null'),
            ('abstained', 'records', is_response ~ " and tallies.invalid_reason = 'abstained'"),
            ('unread', 'records', is_response ~ " and tallies.invalid_reason = 'unread'"),
            ('judged', 'records', is_response ~ " and tallies.read_by in ('judge', 'person')"),
            ('duplicates', 'records', "tallies.disposition = 'duplicate'"),
            ('failed_calls', 'records', "tallies.disposition = 'failed_call'"),
            ('conflicts', 'conflicts', is_response),
            ('mismatches', 'mismatches', is_response),
            ('inferred_repeats', 'inferred_repeats', is_response)
        ] %}
            sum(case when {{ condition }} then tallies.{{ amount }} else 0 end)::bigint as {{ name }},
        {% endfor %}
        {{ ratio(
            "sum(case when tallies.invalid_reason = 'abstained' then tallies.asked else 0 end)", 'sum(tallies.asked)'
        ) }} as abstention_rate,
        max(case when {{ is_response }} then tallies.last_changed_in_file_id end) as last_changed_in_file_id
    from {{ ref('prism_warehouse', 'stg_runs') }} as runs
    inner join tallies on runs.run_key = tallies.run_key
    group by runs.run_key, runs.model, runs.run_id, runs.condition, runs.first_file_id
),

tools as (
    select run_key, abstained_with, sum(asked)::bigint as prompts from tallies
    where abstained_with is not null and asked > 0
    group by run_key, abstained_with
),

commonest as (
    select
        run_key,
        list(format('{} {:,}', abstained_with, prompts) order by prompts desc, abstained_with asc) as tools
    from tools
    group by run_key
)

select totals.*, {{ first_few('commonest.tools') }} as abstained_with
from totals
left join commonest on totals.run_key = commonest.run_key
