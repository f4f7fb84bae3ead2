{{ config(materialized='by_key') }}

with written as (
    select distinct run_key, pair_key, answer_key, response_code, raw_response
    from {{ ref('stg_records') }}
    where {{ in_batch() }}
),

keyed as (
    select
        run_key,
        pair_key,
        answer_key,
        {{ spelling_key('response_code') }} as code_spelling,
        nullif(lower(regexp_replace(raw_response, '^\s+|\s+$', '', 'g')), '') as trimmed_text
    from written
),

both_readings as (
    select
        keyed.*,
        pairs.option_a,
        pairs.option_b,
        readings.side as text_side,
        readings.parse_rule,
        readings.invalid_reason,
        case
            when keyed.code_spelling = 'a' or items.code = pairs.option_a then 'A'
            when keyed.code_spelling = 'b' or items.code = pairs.option_b then 'B'
        end as code_side
    from keyed
    inner join {{ ref('stg_pairs') }} as pairs on keyed.run_key = pairs.run_key and keyed.pair_key = pairs.pair_key
    inner join {{ ref('stg_answer_readings') }} as readings
        on
            keyed.run_key = readings.run_key
            and keyed.pair_key = readings.pair_key
            and keyed.answer_key = readings.answer_key
    left join {{ ref('stg_spellings') }} as items
        on pairs.vocabulary = items.dimension and keyed.code_spelling = items.spelling
    where {{ in_batch('pairs.run_key') }} and {{ in_batch('readings.run_key') }}
),

chosen as (
    select
        *,
        case coalesce(code_side, text_side) when 'A' then option_a when 'B' then option_b end as chosen
    from both_readings
),

judged as (
    select
        chosen.*,
        settings.strict_parsing,
        coalesce(chosen.trimmed_text = lower(chosen.chosen), chosen.code_side is not null) as is_code_alone
    from chosen
    cross join {{ ref('stg_settings') }} as settings
)

select
    run_key,
    pair_key,
    answer_key,
    case when is_code_alone or not strict_parsing then chosen end as chosen,
    case when code_side is not null then 'response_code' else parse_rule end as parse_rule,
    case
        when chosen is null then invalid_reason
        when strict_parsing and not is_code_alone then 'off_code'
    end as invalid_reason,
    is_code_alone,
    coalesce(code_side <> text_side, false) as is_mismatch
from judged
