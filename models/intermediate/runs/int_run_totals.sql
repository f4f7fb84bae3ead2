{%- set is_response = "tallies.disposition = 'response'" -%}

with totals as (
    select
        runs.run_key,
        runs.model,
        runs.run_id,
        runs.first_file_id,
        runs.file_date,
        runs.first_loaded_at,
        min(tallies.first_timestamp) as first_timestamp,
        bool_or(tallies.is_simulated) as is_simulated,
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
        max(case when {{ is_response }} then tallies.news_file_id end) as news_file_id,
        list_sort(list(distinct coalesce(trim(tallies.instrument), 'none')) filter (
            where {{ is_response }}
        )) as instruments,
        list_sort(list(distinct tallies.temperature) filter (
            where {{ is_response }} and tallies.temperature is not null
        )) as temperatures
    from {{ ref('stg_runs') }} as runs
    inner join {{ ref('int_tallies') }} as tallies on runs.run_key = tallies.run_key
    group by runs.run_key, runs.model, runs.run_id, runs.first_file_id, runs.file_date, runs.first_loaded_at
),

dated as (
    select
        *,
        coalesce(
            first_timestamp,
            file_date,
            try_strptime(
                regexp_replace(regexp_extract(run_id, '(?:^|\D)(20\d\d[-_./]?\d\d[-_./]?\d\d)', 1), '\D', '', 'g'),
                '%Y%m%d'
            ),
            try_strptime(regexp_extract(run_id, '(?:^|\D)(20\d\d-\d\d)(?:\D|$)', 1), '%Y-%m')
        ) as known_start
    from totals
),

placed as (
    select
        *,
        row_number() over (partition by model, first_loaded_at, known_start order by first_file_id, run_key)
        - 1 as place_in_load
    from dated
)

select
    * exclude (first_timestamp, file_date, first_loaded_at, known_start, place_in_load),
    -- A run of mixed instruments is named for all of them, so it compares only with the same mix.
    nullif(array_to_string(instruments, '+'), 'none') as instrument,
    -- Undated runs of one load start a microsecond apart, so that they keep their files' order, not their names'.
    coalesce(known_start, first_loaded_at + to_microseconds(place_in_load)) as started_at,
    known_start is not null as is_dated
from placed
