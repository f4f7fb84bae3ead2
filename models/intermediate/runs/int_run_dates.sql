with hours as (
    select
        run_key,
        hour,
        -- Only a response dates a run: not a failed call, nor a record that a later one overruled.
        min(case when disposition = 'response' then first_timestamp end) as first_timestamp,
        sum(case when disposition = 'response' then records else 0 end) as responses
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where hour is not null
    group by run_key, hour
),

answered_hours as (
    select
        *,
        coalesce(hour - lag(hour) over (partition by run_key order by hour) > interval 2 hour, true) as is_after_pause
    from hours
    where responses > 0
),

-- Answers come in batches, with a long pause between one batch and the next.
numbered as (
    select *, sum(is_after_pause::integer) over (partition by run_key order by hour) as batch from answered_hours
),

batches as (
    select
        run_key,
        min(first_timestamp) as started_at,
        sum(responses) as responses,
        sum(sum(responses)) over (partition by run_key) as run_responses,
        sum(sum(responses)) over (partition by run_key order by batch) as responses_so_far
    from numbered
    group by run_key, batch
),

-- A batch of one answer, or of a sliver of the run, may be a stray date. The one that holds the median never is.
starts as (
    select run_key, min(started_at) as started_at
    from batches
    where (responses > 1 and responses >= run_responses / 10) or responses_so_far > run_responses / 2
    group by run_key
),

spans as (
    select run_key, min(hour) as first_hour, max(hour) as last_hour from hours
    group by run_key
),

dated as (
    select
        runs.*,
        spans.first_hour,
        spans.last_hour,
        coalesce(
            starts.started_at,
            runs.file_date,
            try_strptime(
                regexp_replace(regexp_extract(runs.run_id, '(?:^|\D)(20\d\d[-_./]?\d\d[-_./]?\d\d)', 1), '\D', '', 'g'),
                '%Y%m%d'
            ),
            try_strptime(regexp_extract(runs.run_id, '(?:^|\D)(20\d\d-\d\d)(?:\D|$)', 1), '%Y-%m')
        ) as known_start
    from {{ ref('prism_warehouse', 'stg_runs') }} as runs
    left join starts on runs.run_key = starts.run_key
    left join spans on runs.run_key = spans.run_key
)

select
    run_key,
    -- Undated runs of one load start a microsecond apart, so that they keep their files' order, not their names'.
    coalesce(known_start, first_loaded_at + to_microseconds(
        row_number() over (partition by model, first_loaded_at, known_start order by first_file_id, run_key) - 1
    )) as started_at,
    known_start is not null as is_dated,
    first_hour::date as first_date,
    last_hour::date as last_date,
    coalesce(first_hour < known_start - interval 7 day or last_hour > known_start + interval 30 day, false)
        as has_stray_dates
from dated
