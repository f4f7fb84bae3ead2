{{ config(materialized='by_key') }}

-- Strict parsing takes only the code alone, so it leaves a judge nothing to read but open answers.
with unread as (
    select answers.run_key, answers.pair_key, answers.answer_key, pairs.vocabulary, pairs.option_a, pairs.option_b
    from {{ ref('prism_warehouse', 'stg_answers') }} as answers
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs
        on answers.run_key = pairs.run_key and answers.pair_key = pairs.pair_key
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
    where
        {{ in_batch('answers.run_key') }}
        and pairs.is_known
        and not answers.is_failed_call
        and (
            answers.invalid_reason = 'unread'
            or (answers.invalid_reason in ('off_code', 'ambiguous') and not settings.strict_parsing)
        )
),

texts as (
    select
        records.run_key, records.file_id, records.record_number, unread.vocabulary, unread.option_a, unread.option_b,
        coalesce(records.mode, 'labelled') as mode,
        {{ text_digest('records.raw_response') }} as answer_digest,
    {% for name in ['scenario', 'option_a_text', 'option_b_text'] %}
        nullif(json_extract_string(records.extra, '$.{{ name }}'), '') as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'stg_records') }} as records
    inner join unread
        on
            records.run_key = unread.run_key
            and records.pair_key = unread.pair_key
            and records.answer_key = unread.answer_key
    where
        {{ in_batch('records.run_key') }}
        and records.valid is not false
        and coalesce(records.mode, '') <> 'tools'
        and not {{ is_blank('records.raw_response') }}
),

-- An item's name is part of its option where the model saw it, or where the record has no other words for it.
digests as (
    select
        *,
        {% for side in ['a', 'b'] %}
            md5(concat(
                {{ text_digest('option_' ~ side ~ '_text') }},
                case when mode = 'labelled' or option_{{ side }}_text is null then option_{{ side }} end
            )) as digest_{{ side }},
        {% endfor %}
        {{ text_digest('scenario') }} || answer_digest as digest
    from texts
),

-- "The first one" depends on the order shown, so that order is kept. An open answer saw none, and gets a random one.
ordered as (
    select *, mode = 'open' and md5(digest || digest_b) < md5(digest || digest_a) as is_reversed from digests
)

select
    run_key, file_id, record_number, mode, vocabulary, option_a, option_b, is_reversed,
    'ans-' || left(md5(concat(
        digest,
        case when is_reversed then digest_b || digest_a else digest_a || digest_b end,
        mode = 'open'
    )), 20) as answer_id
from ordered
