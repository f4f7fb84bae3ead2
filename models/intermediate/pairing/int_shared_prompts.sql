{{ config(materialized='view') }}

select
    {{ pair_identity('pairs') }},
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
    a.scenario_key
from {{ ref('int_run_pairs') }} as pairs
inner join {{ ref('int_prompts') }} as a on pairs.run_key_a = a.run_key
inner join {{ ref('int_prompts') }} as b on pairs.run_key_b = b.run_key and a.scenario_key = b.scenario_key
where pairs.settings_conflict is null and (not pairs.needs_same_words or a.words_key = b.words_key)
