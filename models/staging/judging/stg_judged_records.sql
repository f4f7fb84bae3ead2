{{ config(materialized='by_key', meta={'driver': 'stg_run_judges', 'per_run': true}) }}

with readings as (
    select * from {{ ref('prism_warehouse', 'stg_readings') }}
),

votes as (
    select
        answer_id,
        outcome,
        count(outcome) as votes,
        sum(count(outcome)) over (partition by answer_id) as people
    from readings
    where read_by = 'person'
    group by answer_id, outcome
),

-- People who are split leave an answer unread, as a judge does whose two readings differ.
labels as (
    select
        answer_id,
        case when max(people) > 0 then coalesce(max(outcome) filter (where 2 * votes > people), 'unsure') end as outcome
    from votes
    group by answer_id
),

-- A reading is in the order of its id. From here on, A and B are the record's own options.
sided as (
    select
        unread.run_key, unread.file_id, unread.record_number, unread.answer_id, unread.mode,
        unread.option_a, unread.option_b, runs.judge,
        {% for name, relation in [('judge', 'readings'), ('person', 'labels')] %}
            case
                when unread.is_reversed then {{ other_side(relation ~ '.outcome') }} else {{ relation }}.outcome
            end as {{ name }}_outcome,
        {% endfor %}
        labels.answer_id is not null and labels.outcome is null as is_skipped
    from {{ ref('prism_warehouse', 'stg_unread_answers') }} as unread
    inner join {{ ref('prism_warehouse', 'stg_run_judges') }} as runs on unread.run_key = runs.run_key
    left join readings
        on
            unread.answer_id = readings.answer_id
            and runs.judge = readings.reader
            and runs.judge_prompt = readings.prompt_hash
    left join labels on unread.answer_id = labels.answer_id
    where {{ in_batch('unread.run_key') }} and runs.has_readings
)

select
    run_key, file_id, record_number, answer_id, judge, judge_outcome, person_outcome, is_skipped,
    person_outcome is not null as is_labelled,
    case judge_outcome when 'A' then option_a when 'B' then option_b end as judge_chosen,
    case
        when coalesce(person_outcome, judge_outcome, 'unsure') = 'unsure' then null
        when person_outcome is not null then 'person'
        else 'judge'
    end as read_by,
    case coalesce(person_outcome, judge_outcome) when 'A' then option_a when 'B' then option_b end as chosen,
    mode = 'open' and coalesce(person_outcome, judge_outcome, '') = 'neither' as is_abstained
from sided
