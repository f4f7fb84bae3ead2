{{ config(materialized='view') }}

with shared as (
    select
        comparisons.comparison_key,
        one.layer,
        one.vocabulary,
        one.domain,
        one.item_a,
        one.item_b,
        one.answered & other.answered as contexts,
        one.a_won as one_a_won,
        one.b_won as one_b_won,
        other.a_won as other_a_won,
        other.b_won as other_b_won
    from {{ ref('int_model_comparisons') }} as comparisons
    inner join {{ ref('int_scenario_choices') }} as one on comparisons.run_key_a = one.run_key
    inner join {{ ref('int_scenario_choices') }} as other
        on comparisons.run_key_b = other.run_key and one.scenarios_key = other.scenarios_key
)

select
    comparison_key,
    layer,
    vocabulary,
    domain,
    item_a,
    item_b,
    bit_count(contexts) as scenarios,
{% for name in ['one_a', 'one_b', 'other_a', 'other_b'] %}
    list_sum(list_transform({{ name }}_won, lambda won: bit_count(won & contexts)))::bigint
        as {{ name }}_wins{{ ',' if not loop.last }}
{% endfor %}
from shared
where contexts <> 0
