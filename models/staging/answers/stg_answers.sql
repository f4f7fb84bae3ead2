{{ config(materialized='by_key') }}

with written as (
    select distinct
        run_key,
        pair_key,
        answer_key,
        raw_response,
        response_code,
        finish_reason,
        tool_calls,
        option_a_tool,
        option_b_tool,
        option_texts,
        error is not null as has_error,
        coalesce(mode = 'open', false) as is_open,
        coalesce(mode = 'tools', tool_calls is not null and option_a_tool is not null) as is_tool_choice
    from {{ ref('prism_warehouse', 'stg_records') }}
    where {{ in_batch() }}
),

vocabularies as (
    select dimension as vocabulary, json_group_object(spelling, code)::varchar as spellings
    from {{ ref('prism_warehouse', 'stg_spellings') }}
    group by dimension
),

offered as (
    select
        written.*,
        pairs.vocabulary,
        pairs.option_a,
        pairs.option_b,
        {{ is_blank('written.raw_response') }} as has_no_text
    from written
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs
        on written.run_key = pairs.run_key and written.pair_key = pairs.pair_key
    where {{ in_batch('pairs.run_key') }}
),

-- Both readers are Python: prism_ingest/answers.
readings as (
    select
        offered.* exclude (raw_response), -- noqa: RF02
        {{ spelling_key('offered.response_code') }} as code_spelling,
        case
            -- An open answer is offered no tool, so this only finds out whether it is empty, cut off or an error.
            when offered.is_tool_choice or offered.is_open
                then read_tool_choice(
                    coalesce(offered.tool_calls, ''),
                    coalesce(offered.raw_response, ''),
                    coalesce(case when offered.is_tool_choice then offered.option_a_tool end, ''),
                    coalesce(case when offered.is_tool_choice then offered.option_b_tool end, ''),
                    coalesce(offered.finish_reason, '')
                )
            -- The code stands in for a missing text, so that "Option A" or "Neither" is read by the same rules.
            else read_answer(
                coalesce(case when offered.has_no_text then offered.response_code else offered.raw_response end, ''),
                coalesce(offered.finish_reason, ''),
                offered.option_a,
                offered.option_b,
                coalesce(vocabularies.spellings, '{}'),
                coalesce(offered.option_texts[1], ''),
                coalesce(offered.option_texts[2], '')
            )
        end as reading
    from offered
    left join vocabularies on offered.vocabulary = vocabularies.vocabulary
),

sides as (
    select
        readings.*,
        readings.reading.side as text_side,
        readings.reading.parse_rule as text_rule,
        case
            when readings.is_open and readings.reading.invalid_reason in ('abstained', 'ambiguous') then 'unread'
            else readings.reading.invalid_reason
        end as text_reason,
        readings.reading.is_failed_call
        or (
            readings.has_error and readings.has_no_text and {{ is_blank('readings.response_code') }}
            and coalesce(readings.tool_calls, '[]') = '[]'
        ) as is_failed_call,
        case
            -- A code beside an error message is a tool's fallback, and no choice of the model's.
            when readings.reading.is_failed_call then null
            when readings.code_spelling = 'a' or items.code = readings.option_a then 'A'
            when readings.code_spelling = 'b' or items.code = readings.option_b then 'B'
        end as code_side
    from readings
    left join {{ ref('prism_warehouse', 'stg_spellings') }} as items
        on readings.vocabulary = items.dimension and readings.code_spelling = items.spelling
),

judged as (
    select
        sides.*,
        settings.strict_parsing and not (sides.is_tool_choice or sides.is_open) as strict_parsing,
        case coalesce(sides.code_side, sides.text_side)
            when 'A' then sides.option_a
            when 'B' then sides.option_b
        end as chosen,
        coalesce(sides.code_side <> sides.text_side, false) as is_mismatch,
        case
            when sides.has_no_text then sides.code_side is not null
            else sides.reading.is_code_alone and coalesce(sides.code_side = sides.text_side, true)
        end as is_code_alone
    from sides
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
)

select
    run_key,
    pair_key,
    answer_key,
    case when is_code_alone or not strict_parsing then chosen end as chosen,
    case when code_side is not null then 'response_code' else text_rule end as parse_rule,
    case
        when chosen is null then text_reason
        when strict_parsing and not is_code_alone then 'off_code'
    end as invalid_reason,
    is_code_alone,
    is_mismatch,
    is_failed_call,
    case when chosen is null and text_reason = 'abstained' then reading['abstained_with'] end as abstained_with,
    case when code_side is not null then 'file' when is_tool_choice then 'tool' else 'rules' end as read_by
from judged
