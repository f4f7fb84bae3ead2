{#- These cannot change an answer, or are told apart: the model and its host are compared, and a cut is no answer. -#}
{%- set ignored = [
    'model', 'provider', 'max_tokens', 'max_completion_tokens', 'stream', 'stream_options',
    'user', 'metadata', 'store', 'service_tier'
] -%}

with answered as (
    select * from {{ ref('prism_warehouse', 'int_tallies') }}
    where disposition = 'response'
),

requests as (
    select distinct run_key, request from answered
    where request is not null and json_valid(request)
),

leaves as (
    select
        requests.run_key,
        replace(leaf.fullkey[3:], '"', '') as name,
        -- 0 and 0.0 are one temperature.
        regexp_replace(leaf.atom ->> '$', '^(\d+)\.0$', '\1') as value
    from requests, json_tree(requests.request) as leaf
    where leaf.atom is not null
),

-- A field with many values in one run, such as a seed for each call, is no setting of the run.
settings as (
    select run_key, name, string_agg(distinct value, '/' order by value) as value
    from leaves
    where
        split_part(name, '.', 1) not in (
            {% for name in ignored %}
                '{{ name }}'{{ ',' if not loop.last }}
            {% endfor %}
        )
    group by run_key, name
    having count(distinct value) <= 3
),

requested as (
    select run_key, list(name || '=' || value order by name) as request_settings from settings
    group by run_key
),

used as (
    select
        run_key,
        list_sort(list(distinct coalesce(trim(instrument), 'none'))) as instruments,
        {% for name, column in [
            ('temperatures', 'temperature'), ('served_models', 'served_model'),
            ('served_by', 'served_by'), ('system_fingerprints', 'system_fingerprint')
        ] %}
            list_sort(list(distinct {{ column }}) filter (where {{ column }} is not null)) as {{ name }},
        {% endfor %}
        string_agg(distinct system_hash, '+' order by system_hash) as system_hash,
        bool_or(request is not null) as is_request_known,
        sum(hashed) = sum(records) as are_words_known
    from answered
    group by run_key
)

select
    used.* exclude (is_request_known), -- noqa: RF02
    -- A run of mixed instruments is named for all of them, so it compares only with the same mix.
    nullif(array_to_string(used.instruments, '+'), 'none') as instrument,
    case when used.is_request_known then coalesce(requested.request_settings, []) end as request_settings
from used
left join requested on used.run_key = requested.run_key
