-- The answers in new files that name no run, where an earlier file holds another answer to the same identity.
-- `live_files` and `seed_spellings` are given by default_run.py.
with records as (
    select records.*, live_files.is_checked
    from raw.records
    inner join live_files using (file_id, run_key)
    where file_id >= $first_file_id
        and (error is null or response_code is not null or regexp_matches(raw_response, '\S'))
),

spellings as (
    select dimension, spelling_key(spelling) as spelling, arg_max(code, decided_at) as code
    from (
        select dimension, spelling, code, timestamp '-infinity' as decided_at from seed_spellings
        union all
        select dimension, spelling, code, decided_at from decisions.aliases
    )
    group by all
),

written as (
    select distinct [layer, domain, scope, reversibility, time_horizon, option_a, option_b] as texts from records
),

parts as (
    select
        texts,
        unnest(texts) as text,
        unnest(['layer', 'domain', 'scope', 'reversibility', 'time_horizon', 'item', 'item']) as dimension,
        generate_subscripts(texts, 1) as position
    from written
),

prompts as (
    select texts, string_agg(coalesce(code, spelling_key(text)), '|' order by position) as prompt
    from parts
    left join spellings on parts.dimension = spellings.dimension and spelling_key(text) = spellings.spelling
    group by texts
),

coded as (
    select records.*, prompt
    from records
    inner join prompts on texts = [layer, domain, scope, reversibility, time_horizon, option_a, option_b]
),

-- Records that are the same in every field, time of day included, count once.
counted_once as (
    select * exclude (record_number, source_line), min(record_number) as record_number, min(source_line) as source_line
    from (select *, case when not coalesce(has_time_of_day, false) then record_number end as retest from coded)
    group by all
),

numbered as (
    select
        file_id, record_number, source_line, run_key, is_checked, prompt, variant, phase,
        spelling_key(vocabulary) as vocabulary,
        coalesce(repeat, row_number() over (
            partition by file_id, run_key, prompt, spelling_key(vocabulary), variant, phase, repeat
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
        on new.run_key = old.run_key
        and new.prompt = old.prompt
        and new.variant = old.variant
        and new.phase is not distinct from old.phase
        and new.occurrence = old.occurrence
    where new.is_checked and old.file_id < new.file_id and coalesce(new.vocabulary = old.vocabulary, true)
    qualify old.file_id = max(old.file_id) over (partition by new.file_id, new.record_number)
)

select file_id, run_key, count(*), min(source_line), arg_min(old_file_id, source_line)
from compared
where is_changed
group by file_id, run_key
order by file_id, run_key
limit 1
