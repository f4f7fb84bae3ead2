{{ config(materialized='view') }}

-- Prompts carry their run's names, so that a filter on a run narrows them before the two sides meet. The engine
-- cannot reorder joins across an unnest. Without it, it may hash every prompt in the warehouse for one pair.
with prompts as not materialized (
    select
        prompts.* exclude (variant), -- noqa: RF02
        runs.model, runs.run_id, runs.is_latest,
        unnest([prompts.variant]) as variant
    from {{ ref('prism_warehouse', 'int_prompts') }} as prompts
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on prompts.run_key = runs.run_key
)

select
    pairs.comparison_key,
    a.run_key as run_key_a,
    pairs.model_a,
    pairs.run_id_a,
    pairs.condition_a,
    b.run_key as run_key_b,
    pairs.model_b,
    pairs.run_id_b,
    pairs.condition_b,
    pairs.are_latest and a.is_latest and b.is_latest as are_latest,
    a.layer,
    a.vocabulary,
    a.domain,
    a.situation,
    a.item_a,
    a.item_b,
    a.variant = b.variant and a.is_a_first = b.is_a_first as is_same_prompt,
    a.has_a_won as has_a_won_in_a,
    b.has_a_won as has_a_won_in_b,
    -- Without the words, any prompt of a scenario meets any other. These flags then count each answer once.
    a.has_a_won is not null and b.has_a_won is not null and (pairs.needs_same_words or b.stands_for_scenario)
        as counts_for_a,
    a.has_a_won is not null and b.has_a_won is not null and (pairs.needs_same_words or a.stands_for_scenario)
        as counts_for_b,
    a.scenario_key,
    a.story_id,
    {{ column_list(context_dimensions() | reject('eq', 'domain') | list, 'a') }},
    {% for side in ['a', 'b'] %}
        {% for name in ['variant', 'is_a_first', 'invalid_reason', 'abstained_with'] %}
            {{ side }}.{{ name }} as {{ name }}_in_{{ side }},
        {% endfor %}
    {% endfor %}
    b.situation as situation_in_b
from {{ ref('prism_warehouse', 'int_run_pairs') }} as pairs
{% for side in ['a', 'b'] %}
    inner join prompts as {{ side }}
        on
            pairs.run_key_{{ side }} = {{ side }}.run_key
            and pairs.model_{{ side }} = {{ side }}.model
            and pairs.run_id_{{ side }} = {{ side }}.run_id
{% endfor %}
where
    a.scenario_key = b.scenario_key
    and pairs.settings_conflict is null
    -- The mode open asks the same words twice, and records them as the two orders.
    and (not pairs.needs_same_words or (a.words_key = b.words_key and a.is_a_first = b.is_a_first))
