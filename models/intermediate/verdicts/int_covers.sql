{{ config(materialized='by_key') }}

with traces as (
    select
        run_key,
        vocabulary,
        least(option_a, option_b) as item_a,
        greatest(option_a, option_b) as item_b,
        covers_had,
        max(covers_planned) as planned,
        max(covers_place) as last_place
    from {{ ref('prism_warehouse', 'int_records') }}
    where {{ in_batch() }} and covers_place > 0 and covers_planned > 0 and json_valid(covers_had)
    group by all
),

blocks as (
    select
        * exclude (covers_had),
        {{ key_of('covers_had') }} as trace_key,
        unnest(from_json(covers_had, '[{
            {% for name in context_dimensions() %}"{{ name }}": ["varchar"], {% endfor %}
            "vocabulary": "varchar", "prompts": "integer", "left_out": "boolean"
        }]')) as block
    from traces
),

domains as (
    select blocks.*, unnest(coalesce(blocks.block.domain, [null])) as written_domain from blocks
    where blocks.block.prompts > 0 and blocks.block.vocabulary is not null
)

-- A name that no loaded record declares stays as it was written: all of its prompts are missing.
select
    domains.run_key,
    domains.vocabulary,
    domains.item_a,
    domains.item_b,
    domains.trace_key,
    domains.planned,
    domains.last_place,
    coalesce(vocabulary_codes.code, domains.block.vocabulary) as had_vocabulary,
    coalesce(domain_codes.code, domains.written_domain) as domain,
    {% for name in context_dimensions() if name != 'domain' %}
        coalesce(list_distinct(domains.block.{{ name }}), []) as {{ name }}_levels,
    {% endfor %}
    domains.block.prompts,
    coalesce(domains.block.left_out, false) as is_left_out
from domains
{% for dimension, written in [('vocabulary', 'domains.block.vocabulary'), ('domain', 'domains.written_domain')] %}
    left join {{ ref('prism_warehouse', 'stg_spellings') }} as {{ dimension }}_codes
        on
            {{ dimension }}_codes.dimension = '{{ dimension }}'
            and {{ dimension }}_codes.spelling = {{ spelling_key(written) }}
{% endfor %}
