with stored as (
    select * from {{ ref('prism_warehouse', 'stg_live_readings') }}
),

replies as (
    select distinct reply, coalesce(finish_reason, '') as finish_reason from stored
    where read_by = 'judge' and error is null and reply is not null
),

parsed as (
    select *, read_answer(reply, finish_reason, 'A', 'B', '{}', '', '') as reading from replies
),

outcomes as (
    select
        parsed.reply,
        parsed.finish_reason,
        case
            when parsed.reading.side is not null then parsed.reading.side
            when parsed.reading.invalid_reason = 'truncated' or parsed.reading.is_failed_call then null
            when is_neither(parsed.reply) then 'neither'
        end as outcome
    from parsed
),

-- The first usable reply stands, so that asking again can never change a reading.
orders as (
    select
        stored.answer_id, stored.reader, stored.prompt,
        max(stored.timestamp) as read_at,
        first(
            case when stored.is_swapped then {{ other_side('outcomes.outcome') }} else outcomes.outcome end
            order by outcomes.outcome is null, stored.timestamp, outcomes.outcome
        ) as outcome
    from stored
    left join outcomes
        on
            stored.error is null
            and stored.reply = outcomes.reply
            and coalesce(stored.finish_reason, '') = outcomes.finish_reason
    where stored.read_by = 'judge'
    group by stored.answer_id, stored.reader, stored.prompt, stored.is_swapped
)

select
    answer_id,
    'judge' as read_by,
    reader,
    left(md5(prompt), 8) as prompt_hash,
    case
        when count(outcome) < 2 then null
        when min(outcome) = max(outcome) then min(outcome)
        else 'unsure'
    end as outcome,
    max(read_at) as read_at
from orders
group by answer_id, reader, prompt

-- A person may correct a label, so here the last one stands. A later blank does not take it back.
union all
select
    answer_id,
    'person' as read_by,
    lower(reader) as reader,
    null as prompt_hash,
    arg_max(reply, [file_id, record_number]) filter (where reply in ('A', 'B', 'neither')) as outcome,
    null as read_at
from stored
where read_by = 'person'
group by answer_id, lower(reader)
