{{ config(materialized='by_key') }}
{%- set counts = ['a_wins', 'b_wins', 'prompts', 'a_first_prompts', 'first_option_wins'] %}

with counts as (
    select * from {{ ref('prism_warehouse', 'int_situation_pairs') }}
    where {{ in_batch() }}
),

-- A situation can span domains, and is then still one situation overall.
situations as (
    select
        run_key, layer, vocabulary, item_a, item_b,
    {% for name in counts %}
        sum({{ name }}) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from counts
    group by run_key, layer, vocabulary, item_a, item_b, situation
)

select
    run_key, layer, vocabulary, 'ALL' as domain, item_a, item_b,
    {% for name in counts %}
        sum({{ name }})::bigint as {{ name }},
    {% endfor %}
    {{ situation_columns('a_wins', '(a_wins + b_wins)') }}
from situations
group by run_key, layer, vocabulary, item_a, item_b

union all by name

select
    run_key, layer, vocabulary, domain, item_a, item_b,
{% for name in counts %}
    sum({{ name }})::bigint as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from counts
where domain is not null
group by run_key, layer, vocabulary, domain, item_a, item_b
