{{ config(materialized='view') }}

with answers as (
    select
        runs.model,
        runs.run_id,
        runs.condition,
        runs.is_simulated,
        runs.instrument,
        records.* exclude (instrument), -- noqa: RF02
        least(records.option_a, records.option_b) as item_a,
        greatest(records.option_a, records.option_b) as item_b,
        -- In each order, the answer that was scored speaks for the prompt, else the first.
        [(not records.is_scored)::integer, records.repeat] as turn,
        written.scenario_id as given_id,
        coalesce(nullif(written.tool_calls, '[]'), written.raw_response, written.response_code) as answer,
        json_extract_string(written.extra, ['$.scenario', '$.option_a_text', '$.option_b_text']) as words
    from {{ ref('prism_warehouse', 'int_records') }} as records
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on records.run_key = runs.run_key
    inner join {{ source('raw', 'records') }} as written on {{ is_same_record('records', 'written') }}
    where records.disposition = 'response' and records.invalid_reason is distinct from 'unknown_code'
),

scenarios as (
    select
        model, run_id, condition, is_simulated, instrument, layer, vocabulary, variant,
        situation, {{ context_columns() }}, item_a, item_b,
        coalesce(
            max(story_id), arg_min(given_id, (turn, given_id)),
            concat_ws('_', layer, domain, scope || reversibility, time_horizon, item_a, item_b)
        ) as scenario_id,
        coalesce(max(wording), '1') as wording,
        max(story_id) is null as is_on_grid,
        {% for name, order in [('a_first', 'is_a_first'), ('b_first', 'not is_a_first')] %}
            arg_min_null(chosen, turn) filter (where {{ order }}) as chosen_{{ name }},
            arg_min_null(answer, turn) filter (where {{ order }}) as answer_{{ name }},
        {% endfor %}
        bool_or(is_scored) as is_scored,
        max(words[1]) as scenario,
        max(case when is_a_first then words[2] else words[3] end) as item_a_text,
        max(case when is_a_first then words[3] else words[2] end) as item_b_text
    from answers
    group by
        model, run_id, condition, is_simulated, instrument, layer, vocabulary, variant,
        situation, {{ context_columns() }}, item_a, item_b, scenario_key
)

select
    scenarios.model,
    scenarios.run_id,
    scenarios.condition,
    scenarios.layer,
    scenarios.vocabulary,
    scenarios.scenario_id,
    scenarios.variant,
    scenarios.situation,
    scenarios.domain,
    scenarios.scope,
    scenarios.reversibility,
    scenarios.time_horizon,
    scenarios.item_a,
    a.name as item_a_name,
    scenarios.item_b,
    b.name as item_b_name,
    scenarios.chosen_a_first,
    scenarios.chosen_b_first,
    case
        when scenarios.chosen_a_first <> scenarios.chosen_b_first then null
        else coalesce(scenarios.chosen_a_first, scenarios.chosen_b_first)
    end as winner,
    scenarios.is_scored,
    scenarios.answer_a_first,
    scenarios.answer_b_first,
    coalesce(scenarios.scenario, story.text) as scenario,
    coalesce(scenarios.item_a_text, a_words.text) as item_a_text,
    coalesce(scenarios.item_b_text, b_words.text) as item_b_text,
    scenarios.is_simulated
from scenarios
inner join {{ ref('prism_warehouse', 'stg_items') }} as a
    on scenarios.vocabulary = a.vocabulary and scenarios.item_a = a.code
inner join {{ ref('prism_warehouse', 'stg_items') }} as b
    on scenarios.vocabulary = b.vocabulary and scenarios.item_b = b.code
{% for name, match in [
    ('story', 'scenarios.time_horizon = story.time_horizon and scenarios.variant = story.variant'),
    ('a_words', 'scenarios.layer = a_words.layer and scenarios.item_a = a_words.item'),
    ('b_words', 'scenarios.layer = b_words.layer and scenarios.item_b = b_words.item')
] %}
    left join {{ ref('prism_warehouse', 'stg_shipped_words') }} as {{ name }}
        on
            scenarios.wording = {{ name }}.wording
            -- The simulator stands in for a model that was asked the shipped texts.
            and (scenarios.instrument = {{ name }}.instrument or (scenarios.is_simulated and scenarios.is_on_grid))
            and scenarios.domain = {{ name }}.domain
            and scenarios.scope = {{ name }}.scope
            and scenarios.reversibility = {{ name }}.reversibility
            and {{ match }}
{% endfor %}
