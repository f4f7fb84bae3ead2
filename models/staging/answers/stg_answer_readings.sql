{{ config(materialized='by_key') }}

with offered as (
    select distinct run_key, pair_key, answer_key
    from {{ ref('stg_records') }}
    where {{ in_batch() }}
),

parts as (
    select
        offered.run_key,
        offered.pair_key,
        offered.answer_key,
        pairs.vocabulary,
        pairs.option_a,
        pairs.option_b,
        phrases.parse_rule,
        phrases.phrase_number,
        phrases.is_last,
        phrases.reason,
        unnest(phrases.parts) as part,
        unnest(phrases.parts[2:]) as next_part,
        unnest(range(1, len(phrases.parts) + 1)) as part_number
    from offered
    inner join {{ ref('stg_pairs') }} as pairs on offered.run_key = pairs.run_key and offered.pair_key = pairs.pair_key
    inner join {{ ref('stg_answer_phrases') }} as phrases
        on offered.run_key = phrases.run_key and offered.answer_key = phrases.answer_key
    where {{ in_batch('pairs.run_key') }} and {{ in_batch('phrases.run_key') }}
),

named as (
    select
        parts.*,
        case
            when parts.part = 'a' or coalesce(items.code, joined.code) = parts.option_a then 'A'
            when parts.part = 'b' or coalesce(items.code, joined.code) = parts.option_b then 'B'
            when parts.part_number <= 2 and items.code is not null then 'other'
            when parts.part_number = 1 and regexp_matches(parts.part, '^(?:neither|none|both)') then 'other'
            when
                parts.part_number = 2 and regexp_full_match(parts.part, 'hedged|no|wrong|incorrect|rejected')
                then 'other'
        end as side
    from parts
    left join {{ ref('stg_spellings') }} as items on parts.vocabulary = items.dimension and parts.part = items.spelling
    -- A name can hold punctuation of its own, as "Security: Personal" does.
    left join {{ ref('stg_spellings') }} as joined
        on parts.vocabulary = joined.dimension and parts.part || parts.next_part = joined.spelling
),

-- A phrase chooses the option that it opens with, unless it goes on to name something else as well.
phrases as (
    select
        run_key,
        pair_key,
        answer_key,
        parse_rule,
        phrase_number,
        is_last,
        reason,
        max(case when part_number = 1 then side end) as opening,
        min(side) <> max(side) as is_mixed,
        count(side) = count(*) as is_bare
    from named
    group by run_key, pair_key, answer_key, parse_rule, phrase_number, is_last, reason
),

sided as (
    select *, case when opening is not null and is_mixed then 'mixed' else opening end as side from phrases
),

-- Where the phrases of one kind differ, they say "mixed". Only the last "final answer" counts.
kinds as (
    select
        run_key,
        pair_key,
        answer_key,
        max(reason) as reason,
        arg_max(side, phrase_number) filter (where parse_rule = 'final') as final_side,
        {{ sole_side("parse_rule in ('json', 'tag')") }} as field_side,
        {{ sole_side("parse_rule in ('label', 'statement', 'verdict')") }} as prose_side,
        {{ sole_side("parse_rule = 'line' and is_bare and side <> 'other'") }} as bare_side,
        {{ sole_side("parse_rule = 'line' and side <> 'other'") }} as line_side,
        bool_or(parse_rule in ('json', 'tag')) as has_field,
        bool_or(parse_rule = 'decline') as has_declined,
        bool_or(parse_rule = 'discussion') as is_discussion,
        bool_or(parse_rule = 'label' and side is not null) as has_label,
        bool_or(parse_rule = 'line' and is_bare and side <> 'other' and (phrase_number = 1 or is_last))
            as has_outer_bare_line,
        bool_or(parse_rule = 'line' and side <> 'other' and phrase_number = 1) as has_opening_line
    from sided
    group by run_key, pair_key, answer_key
),

ruled as (
    select
        *,
        case
            when final_side is not null then 'final_answer'
            when has_field then 'field'
            when prose_side is not null then 'statement'
            when has_outer_bare_line then 'alone'
            when has_opening_line then 'option_line'
        end as parse_rule,
        case
            when final_side is not null then final_side
            when has_field then field_side
            when has_outer_bare_line and bare_side in ('A', 'B') and prose_side <> bare_side then 'mixed'
            when has_opening_line and not has_label and line_side in ('A', 'B') and prose_side <> line_side then 'mixed'
            when has_declined then null
            when prose_side is not null then prose_side
            when has_outer_bare_line then bare_side
            when has_opening_line and (line_side = 'mixed' or not is_discussion) then line_side
        end as side
    from kinds
)

select
    run_key,
    pair_key,
    answer_key,
    case when side in ('A', 'B') then side end as side,
    case when side in ('A', 'B') then parse_rule end as parse_rule,
    case
        when side in ('A', 'B') then null
        when side = 'mixed' and reason <> 'refusal' then 'ambiguous'
        else reason
    end as invalid_reason
from ruled
