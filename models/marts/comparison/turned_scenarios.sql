{{ config(materialized='view') }}

-- An outcome is an item, or '' for abstaining. An answer with a fault has none.
with prompts as (
    select
        *,
    {% for side in ['a', 'b'] %}
        case
            when has_a_won_in_{{ side }} then item_a
            when not has_a_won_in_{{ side }} then item_b
            when invalid_reason_in_{{ side }} = 'abstained' then ''
        end as outcome_{{ side }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_shared_prompts') }}
),

turned as (
    select
        {{ pair_identity() }}, layer, vocabulary, {{ context_columns() }}, story_id, item_a, item_b,
        {% for side in ['a', 'b'] %}
            {%- set prompt = '(variant_in_' ~ side ~ ', is_a_first_in_' ~ side ~ ')' %}
            nullif(min(outcome_{{ side }}), '') as chosen_{{ side }},
            count(distinct {{ prompt }}) as answers_{{ side }}, -- noqa: LT01, LT06
            arg_min_null(abstained_with_in_{{ side }}, {{ prompt }}) as abstained_with_{{ side }},
            min({{ prompt }})[1] as variant_{{ side }},
            min({{ prompt }})[2] as is_a_first_{{ side }},
        {% endfor %}
        min(situation) as situation_a,
        min(situation_in_b) as situation_b
    from prompts
    where outcome_a is not null and outcome_b is not null
    group by {{ pair_identity() }}, layer, vocabulary, {{ context_columns() }}, story_id, item_a, item_b, scenario_key
    having min(outcome_a) = max(outcome_a) and min(outcome_b) = max(outcome_b) and min(outcome_a) <> min(outcome_b)
)

select
    turned.model_a,
    turned.run_id_a,
    turned.condition_a,
    turned.model_b,
    turned.run_id_b,
    turned.condition_b,
    turned.layer,
    turned.vocabulary,
    {{ context_columns('turned') }},
    turned.situation_a as situation,
    a.scenario_id,
    turned.variant_a as variant,
    turned.item_a,
    turned.item_b,
{% for side in ['a', 'b'] %}
    turned.chosen_{{ side }},
    {% for part in ['name', 'text'] %}
        case turned.chosen_{{ side }}
            when turned.item_a then {{ side }}.item_a_{{ part }}
            when turned.item_b then {{ side }}.item_b_{{ part }}
        end as chosen_{{ side }}_{{ part }},
    {% endfor %}
    turned.abstained_with_{{ side }},
    case when turned.is_a_first_{{ side }} then {{ side }}.answer_a_first else {{ side }}.answer_b_first end
        as answer_{{ side }},
    turned.answers_{{ side }},
    {{ side }}.scenario as scenario_{{ side }}{{ ',' if not loop.last }}
{% endfor %}
from turned
{% for side in ['a', 'b'] %}
    inner join {{ ref('prism_warehouse', 'scenario_results') }} as {{ side }}
        on
            turned.model_{{ side }} = {{ side }}.model
            and turned.run_id_{{ side }} = {{ side }}.run_id
            and turned.variant_{{ side }} = {{ side }}.variant
            {% for name in ['vocabulary', 'item_a', 'item_b'] + context_dimensions() %}
                and turned.{{ name }} is not distinct from {{ side }}.{{ name }}
            {% endfor %}
            and turned.situation_{{ side }} is not distinct from {{ side }}.situation
            and coalesce(turned.story_id = {{ side }}.scenario_id, true)
{% endfor %}
