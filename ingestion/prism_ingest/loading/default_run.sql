-- The answers in new files that name no run, where an earlier file holds another answer to the same identity.
-- default_run.py gives `live_files`, `seed_spellings` and `spelling_key`, which is Python and so sees each text once.
create or replace temp macro answer_key(text) as nullif(regexp_replace(lower(text), '[\s\p{Z}]', '', 'g'), '');

with live_records as (
    select
        records.*,
        live_files.is_checked,
        [
            records.layer, records.domain, records.scope, records.reversibility, records.time_horizon,
            records.option_a, records.option_b
        ] as texts
    from raw.all_records as records
    inner join live_files on records.file_id = live_files.file_id and records.run_key = live_files.run_key
    where records.error is null or records.response_code is not null or regexp_matches(records.raw_response, '\S')
),

spelled as (
    select dimension, spelling, code, timestamp '-infinity' as decided_at from seed_spellings
    union all
    select dimension, spelling, code, decided_at from decisions.aliases
),

spellings as (
    select dimension, spelling_key(spelling) as spelling, arg_max(code, decided_at) as code
    from spelled
    group by all
),

written as (
    select distinct texts from live_records
),

parts as (
    select
        texts,
        unnest(texts) as text,
        unnest(['layer', 'domain', 'scope', 'reversibility', 'time_horizon', 'item', 'item']) as dimension,
        generate_subscripts(texts, 1) as position
    from written
),

distinct_texts as (
    select dimension, text from parts
    union
    select 'vocabulary' as dimension, vocabulary as text from live_records
),

keyed_texts as (
    select dimension, text, spelling_key(text) as spelling from distinct_texts
),

codes as (
    select keyed_texts.dimension, keyed_texts.text, coalesce(spellings.code, keyed_texts.spelling) as code
    from keyed_texts
    left join spellings on keyed_texts.dimension = spellings.dimension and keyed_texts.spelling = spellings.spelling
),

prompts as (
    select parts.texts, string_agg(codes.code, '|' order by parts.position) as prompt
    from parts
    left join codes on parts.dimension = codes.dimension and parts.text = codes.text
    group by parts.texts
),

coded as (
    select
        live_records.* replace (codes.code as vocabulary),
        prompts.prompt,
        case when live_records.has_time_of_day is not true then live_records.record_number end as retest
    from live_records
    inner join prompts on live_records.texts = prompts.texts
    left join codes on codes.dimension = 'vocabulary' and live_records.vocabulary = codes.text
),

-- Records that are the same in every field, time of day included, count once.
counted_once as (
    select * exclude (record_number, source_line), min(record_number) as record_number, min(source_line) as source_line
    from coded
    group by all
),

numbered as (
    select
        file_id, record_number, source_line, run_key, is_checked, prompt, vocabulary, variant, phase,
        coalesce(repeat, row_number() over (
            partition by file_id, run_key, prompt, vocabulary, variant, phase
            order by record_number
        )) as occurrence,
        answer_key(raw_response) as text,
        answer_key(response_code) as code,
        coalesce(valid, true) as is_valid
    from counted_once
),

answers as (
    select * from numbered
    qualify record_number = max(record_number) over (
        partition by file_id, run_key, prompt, vocabulary, variant, phase, occurrence
    )
),

compared as (
    select
        new.file_id,
        new.run_key,
        new.source_line,
        old.file_id as old_file_id,
        new.is_valid != old.is_valid or coalesce(
            new.code != old.code,
            new.text != old.text,
            coalesce(new.code, new.text) is distinct from coalesce(old.code, old.text)
        ) as is_changed
    from answers as new
    inner join answers as old
        on
            new.run_key = old.run_key
            and new.prompt = old.prompt
            and new.variant = old.variant
            and new.phase is not distinct from old.phase
            and new.occurrence = old.occurrence
    where new.is_checked and old.file_id < new.file_id and coalesce(new.vocabulary = old.vocabulary, true)
    qualify old.file_id = max(old.file_id) over (partition by new.file_id, new.record_number)
)

select
    file_id,
    run_key,
    count(*) as changed,
    min(source_line) as first_line,
    arg_min(old_file_id, source_line) as earlier_file_id
from compared
where is_changed
group by file_id, run_key
order by file_id, run_key
limit 1
