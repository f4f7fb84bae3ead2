with found as (
    select distinct unread.run_key, readings.*
    from {{ ref('prism_warehouse', 'stg_unread_answers') }} as unread
    inner join {{ ref('prism_warehouse', 'stg_readings') }} as readings on unread.answer_id = readings.answer_id
),

-- A run has one judge, so a new one takes over only when it has been asked about as many answers as the old.
judges as (
    select run_key, reader as judge, prompt_hash as judge_prompt
    from found
    where read_by = 'judge'
    group by run_key, reader, prompt_hash
    qualify
        row_number() over (
            partition by run_key order by count(*) desc, max(read_at) desc nulls last, reader asc, prompt_hash asc
        ) = 1
),

digests as (
    select
        run_key,
        sum(hash(answer_id, read_by, reader, prompt_hash, outcome)) as digest
    from found
    group by run_key
)

select
    runs.run_key,
    judges.judge,
    judges.judge_prompt,
    digests.run_key is not null as has_readings,
    runs.input_rows,
    md5(concat_ws(' ', runs.fingerprint, judges.judge, judges.judge_prompt, digests.digest)) as fingerprint
from {{ ref('prism_warehouse', 'stg_runs') }} as runs
left join judges on runs.run_key = judges.run_key
left join digests on runs.run_key = digests.run_key
