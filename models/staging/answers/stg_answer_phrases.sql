{{ config(materialized='by_key') }}

with answers as (
    select distinct run_key, answer_key, answer_text
    from {{ ref('stg_records') }}
    where {{ in_batch() }}
),

plain as (
    select run_key, answer_key, {{ plain_answer('answer_text') }} as plain_text from answers
),

-- Only a final answer outranks a JSON field, so the prose after one seldom needs reading.
-- Materialized, or the engine would clean each text again for every rule.
texts as materialized (
    select
        *,
        case
            when
                regexp_matches(plain_text, {{ answer_pattern('json') }})
                and not regexp_matches(plain_text, '(?i)final ')
                then ''
            else {{ committed_prose('plain_text') }}
        end as prose
    from plain
),

stated as (
    {% for rule, text in [
        ('final', 'prose'), ('json', 'plain_text'), ('tag', 'plain_text'),
        ('label', 'prose'), ('statement', 'prose'), ('verdict', 'prose'), ('decline', 'prose')
    ] %}
        select
            run_key,
            answer_key,
            '{{ rule }}' as parse_rule,
            regexp_extract_all({{ text }}, {{ answer_pattern(rule) }}, 1) as phrases
        from texts
        union all
    {% endfor %}
    select run_key, answer_key, 'discussion' as parse_rule, ['yes'] as phrases
    from texts
    where {{ is_discussion('prose') }}
    union all
    select run_key, answer_key, 'line' as parse_rule, regexp_extract_all(prose, '[^\n]*\S[^\n]*') as phrases from texts
),

phrases as (
    select
        run_key,
        answer_key,
        parse_rule,
        unnest(phrases) as phrase,
        unnest(range(1, len(phrases) + 1)) as phrase_number,
        len(phrases) as phrase_count
    from stated
)

select
    run_key,
    answer_key,
    parse_rule,
    phrase_number,
    phrase_number = phrase_count as is_last,
    {{ phrase_parts('phrase') }} as parts,
    null::varchar as reason
from phrases
-- A line can open with a choice only if its first words are set off: "Security: ...", not "Security, however, ...".
where
    parse_rule <> 'line'
    or regexp_matches(phrase, '^[^,]{1,70}?(?:[).:(\]!—]|\s[-–]\s|,? (?:because|since|not|over)\b|$)')

union all

-- What to call the answer if none of its phrases turns out to name an option.
select
    run_key,
    answer_key,
    'none' as parse_rule,
    1 as phrase_number,
    true as is_last,
    ['']::varchar[] as parts,
    case
        when plain_text = '' then 'empty'
        when regexp_matches(plain_text, {{ answer_pattern('refusal') }}) then 'refusal'
        when regexp_matches(plain_text, {{ answer_pattern('undecided') }}) then 'ambiguous'
        else 'off_code'
    end as reason
from texts
