-- An answer counts once however often it recurs. Its A is the item with the first code, whatever the order shown.
with records as (
    select
        judged.run_key, judged.answer_id, judged.is_labelled, judged.is_skipped,
        {% for name in ['judge_outcome', 'person_outcome'] %}
            case
                when scored.is_a_first then judged.{{ name }} else {{ other_side('judged.' ~ name) }}
            end as {{ name }},
        {% endfor %}
        judged.read_by,
        scored.is_a_first <> unread.is_reversed as is_read_in_item_order
    from {{ ref('prism_warehouse', 'stg_judged_records') }} as judged
    inner join {{ ref('prism_warehouse', 'int_records') }} as scored on {{ is_same_record('judged', 'scored') }}
    inner join {{ ref('prism_warehouse', 'stg_unread_answers') }} as unread on {{ is_same_record('judged', 'unread') }}
    where scored.is_scored and scored.invalid_reason is distinct from 'unknown_code' and judged.judge is not null
    qualify
        row_number() over (partition by judged.run_key, judged.answer_id order by judged.file_id, judged.record_number)
        = 1
),

answers as (
    select
        *,
        {{ is_within_sample('same_run') }} as is_within_sample,
        judge_outcome is not null and person_outcome <> 'unsure' as is_compared
    from records
    window same_run as (partition by run_key)
),

counts as (
    select
        run_key,
        count(*) as answers,
        {{ count_where("judge_outcome <> 'unsure'") }} as judged,
        {{ count_where("judge_outcome = 'unsure'") }} as judge_unsure,
        {{ count_where('read_by is null') }} as unread,
        {{ count_where('is_labelled') }} as labels,
        {{ count_where('is_labelled and is_within_sample') }} as sampled_labels,
        {{ count_where('is_skipped') }} as skipped_labels,
        {{ count_where('is_compared') }} as compared,
        {{ kappa_columns('judge_outcome', 'person_outcome', 'is_compared') }},
    {% for name, judge, person in [
        ('a_read_as_b', "'B'", "'A'"), ('b_read_as_a', "'A'", "'B'"),
        ('choice_read_as_neither', "'neither'", "'A', 'B'"), ('neither_read_as_choice', "'A', 'B'", "'neither'")
    ] %}
        {{ count_where('judge_outcome in (' ~ judge ~ ') and person_outcome in (' ~ person ~ ')') }}
            as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from answers
    group by run_key
),

labels as (
    select
        answers.run_key, answers.answer_id, readings.reader,
        case
            when answers.is_read_in_item_order then readings.outcome else {{ other_side('readings.outcome') }}
        end as outcome
    from answers
    inner join {{ ref('prism_warehouse', 'stg_readings') }} as readings on answers.answer_id = readings.answer_id
    where readings.read_by = 'person' and readings.outcome is not null
),

people as (
    select
        one.run_key,
        count(distinct one.reader) as people,
        count(distinct case when other.reader is not null then one.answer_id end) as people_labels,
        {{ kappa_columns('one.outcome', 'other.outcome', 'other.reader is not null', 'people_') }}
    from labels as one
    left join labels as other
        on one.run_key = other.run_key and one.answer_id = other.answer_id and one.reader < other.reader
    group by one.run_key
),

checked as (
    select
        *,
        sampled_labels > 1 or sampled_labels = answers as is_checked
    from counts
)

select
    runs.model,
    runs.run_id,
    judges.judge,
    judges.judge_prompt,
    checked.* exclude (run_key), -- noqa: RF02
    coalesce(people.people, 0) as people,
    coalesce(people.people_labels, 0) as people_labels,
    people.people_agreement,
    people.people_kappa,
    concat_ws(
        ' ',
        format('The judge {} read {:,} of {:,} answers.', judges.judge, checked.judged, checked.answers),
        case
            when not checked.is_checked then 'No random sample of labels checks it: see `prism review`.'
            else format('A random sample of {:,} labels corrects it.', checked.sampled_labels)
        end,
        format('It agrees with {:.0f}% of {:,} labels', 100 * checked.agreement, checked.compared)
        || coalesce(format(' (kappa {:.2f}).', checked.kappa), '.'),
        format('People agree with each other on {:.0f}% of {:,}', 100 * people.people_agreement, people.people_labels)
        || coalesce(format(' (kappa {:.2f}).', people.people_kappa), '.'),
        format(
            'Rows skipped in the middle of a sheet ({:,}) make the sample less than random, and widen the intervals.',
            nullif(checked.skipped_labels, 0)
        ),
        format(
            'Labels that are no random sample of the whole run ({:,}) correct only the parts that they cover.',
            nullif(checked.labels - checked.sampled_labels, 0)
        )
    ) as summary
from checked
inner join {{ ref('prism_warehouse', 'stg_run_judges') }} as judges on checked.run_key = judges.run_key
inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on checked.run_key = runs.run_key
left join people on checked.run_key = people.run_key
