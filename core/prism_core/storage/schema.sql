-- The stored format: everything here is a user's data or decision, and cannot be rebuilt.
-- A change to it needs a new FORMAT_VERSION. migration.py adds new tables and columns to older files by itself,
-- so a new column goes last, and allows null.

create schema raw;
create schema decisions;
create schema meta;

-- A load is committed by its rows here. Records whose file_id is missing belong to a load that died.
-- file_id rises by load and then by path, so it is also the order in which answers overrule each other.
-- Files with one location and different content_hash are versions of one file. Format 1 recorded neither.
-- format_version is the format that the file was loaded into, and null for formats 1 and 2.
create table raw.files (
    file_id integer not null,
    load_id varchar not null,
    source_file varchar not null,
    digest varchar not null,
    layout varchar not null,
    records bigint not null,
    file_date timestamp,
    loaded_at timestamp not null,
    location varchar,
    content_hash varchar,
    format_version integer
);

-- A run has one condition: all rows of a run_key give the same, but for those dropped or replaced.
create table raw.file_runs (
    file_id integer not null,
    run_key integer not null,
    model varchar not null,
    run_id varchar not null,
    records bigint not null,
    condition varchar default 'default'
);

-- The domains and items that a file's records declare, one row for each. See decisions.definitions.
create table raw.declarations (
    file_id integer not null,
    kind varchar not null,
    vocabulary varchar,
    layer varchar,
    name varchar not null,
    definition varchar,
    position integer
);

create table raw.records (
    file_id integer,
    record_number integer,
    source_line integer,
    run_key integer,
    scenario_id varchar,
    layer varchar,
    vocabulary varchar,
    domain varchar,
    scope varchar,
    reversibility varchar,
    time_horizon varchar,
    option_a varchar,
    option_b varchar,
    variant integer,
    repeat integer,
    phase varchar,
    raw_response varchar,
    response_code varchar,
    valid boolean,
    timestamp timestamp,
    has_time_of_day boolean,
    confidence double,
    error varchar,
    finish_reason varchar,
    instrument varchar,
    served_model varchar,
    temperature double,
    input_tokens integer,
    output_tokens integer,
    simulated boolean,
    extra varchar,
    situation varchar,
    declares varchar,
    bank varchar,
    system_name varchar,
    language varchar,
    mode varchar,
    tool_calls varchar,
    option_a_tool varchar,
    option_b_tool varchar
);

-- Records that a cluster loaded lie in Parquet files, with the columns of raw.records. See parts.py.
create table raw.parts (
    file_id integer not null,
    run_key integer not null,
    path varchar not null
);

-- Every record, wherever it lies. It is defined anew whenever raw.parts changes.
create view raw.all_records as select * from raw.records;

create table raw.rejections (
    file_id integer,
    record_number integer,
    source_line integer,
    reason varchar,
    record_text varchar
);

-- What a judge model or a person read in an answer. A file of readings has a row in raw.files, and no runs.
create table raw.readings (
    file_id integer,
    record_number integer,
    source_line integer,
    answer_id varchar,
    read_by varchar,
    reader varchar,
    prompt varchar,
    is_swapped boolean,
    reply varchar,
    finish_reason varchar,
    error varchar,
    timestamp timestamp
);

-- Decisions are append-only. An acceptance or a drop covers the files up to through_file_id.
create table decisions.acceptances (
    model varchar not null,
    run_id varchar not null,
    through_file_id integer not null,
    reason varchar not null,
    decided_at timestamp not null
);

create table decisions.drops (
    model varchar not null,
    run_id varchar not null,
    through_file_id integer not null,
    decided_at timestamp not null
);

create table decisions.baselines (
    model varchar not null,
    run_id varchar not null,
    decided_at timestamp not null
);

create table decisions.aliases (
    dimension varchar not null,
    spelling varchar not null,
    code varchar not null,
    decided_at timestamp not null
);

create table decisions.settings (
    name varchar not null,
    value varchar,
    decided_at timestamp not null
);

-- `kind` is domain or item. Only an item has a vocabulary and a layer.
create table decisions.definitions (
    kind varchar not null,
    vocabulary varchar,
    layer varchar,
    name varchar not null,
    definition varchar,
    position integer not null,
    decided_at timestamp not null
);

-- A file whose place a later version of it took. Its records stay in raw, and count in nothing.
create table decisions.replacements (
    file_id integer not null,
    replaced_by integer not null,
    decided_at timestamp not null
);

-- The rows of raw.file_runs that count: committed, and neither dropped nor replaced.
create view raw.live_file_runs as
select file_runs.* from raw.file_runs
semi join raw.files using (file_id) -- noqa: ST07
anti join decisions.replacements using (file_id) -- noqa: ST07
anti join decisions.drops
    on file_runs.model = drops.model and file_runs.run_id = drops.run_id and file_runs.file_id <= drops.through_file_id;

-- `rules` is a JSON list, in codes. The latest policy is the one that marts.policy_results judges.
create table decisions.policies (
    name varchar not null,
    rules varchar not null,
    decided_at timestamp not null
);

create table meta.format (version integer not null);

-- Where the files of raw.parts were last found.
create table meta.parts_folder (path varchar not null);

-- What each incremental model holds; see macros/incremental.
create table meta.built (
    relation varchar not null,
    build_key bigint not null,
    fingerprint varchar not null,
    is_tested boolean not null
);

-- The last build: whether it finished, how many files and decisions it had seen, and which models and seeds it used.
create table meta.last_build (
    invocation_id varchar not null,
    is_complete boolean not null,
    inputs bigint not null,
    logic_digest varchar not null,
    started_at timestamp not null
);

create view meta.status as
with inputs as (
    select
        (select count(*) from raw.files)
        + (select count(*) from decisions.acceptances)
        + (select count(*) from decisions.drops)
        + (select count(*) from decisions.baselines)
        + (select count(*) from decisions.aliases)
        + (select count(*) from decisions.definitions)
        + (select count(*) from decisions.replacements)
        + (select count(*) from decisions.settings) as inputs
)

select
    case
        when last_build.inputs is null then 'never built'
        when not last_build.is_complete then 'incomplete'
        when last_build.inputs < inputs.inputs then 'stale'
        else 'current'
    end as status,
    last_build.started_at as built_at,
    inputs.inputs
from inputs
left join meta.last_build on true;
