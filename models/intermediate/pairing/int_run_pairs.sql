{{ config(materialized='view') }}

with paired as (
    select
        (a.run_key::bigint << 32) + b.run_key as comparison_key,
        {% for side in ['a', 'b'] %}
            {% for name in ['run_key', 'model', 'run_id', 'condition', 'run_number', 'baseline_number'] %}
                {{ side }}.{{ name }} as {{ name }}_{{ side }},
            {% endfor %}
        {% endfor %}
        a.is_latest and b.is_latest as are_latest,
        a.model = b.model and a.condition = b.condition as is_same_series,
        a.model = b.model and a.condition <> b.condition as is_varied_on_purpose,
        a.are_words_known and b.are_words_known as are_words_known,
        coalesce(a.instrument, '') <> coalesce(b.instrument, '') as has_other_instrument,
        coalesce(a.system_hash, '') <> coalesce(b.system_hash, '') as has_other_system_prompt,
        coalesce(a.temperatures <> b.temperatures, false) as has_other_temperature,
        a.wording <> b.wording as has_other_wording,
        coalesce(a.language <> b.language, false) as has_other_language,
        coalesce(a.mode <> b.mode, false) as has_other_mode,
        coalesce(a.judge_key <> b.judge_key, false) as has_other_judge,
        a.unread + b.unread > 0 as has_unread,
        1 in (a.abstention_rate, b.abstention_rate) as has_only_abstentions,
        {{ differing_names('a.request_settings', 'b.request_settings') }} as other_request_settings,
        {{ served_change('a', 'b') }} as served_change,
        a.prompts as input_rows,
        a.checksum || ' ' || b.checksum as checksums
    from {{ ref('prism_warehouse', 'int_published_runs') }} as a
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as b on a.run_key <> b.run_key
),

judged as (
    select
        *,
        are_words_known and not is_varied_on_purpose as needs_same_words,
        case
            when has_other_judge then 'different judge'
            when is_varied_on_purpose then null
            when has_other_mode then 'different mode'
            when has_other_language then 'different language'
            when has_other_system_prompt then 'different system prompt'
            when has_other_instrument and not are_words_known then 'different instrument'
            when has_other_temperature then 'different temperature'
            -- Two models can need different requests. One model's runs cannot, or the change would pass for drift.
            when is_same_series then 'different ' || array_to_string(other_request_settings, ', ')
        end as settings_conflict
    from paired
)

select
    comparison_key,
    {% for side in ['a', 'b'] %}
        {% for name in ['run_key', 'model', 'run_id', 'condition', 'run_number', 'baseline_number'] %}
            {{ name }}_{{ side }},
        {% endfor %}
    {% endfor %}
    are_latest,
    needs_same_words,
    settings_conflict,
    case
        when has_other_instrument and needs_same_words then 'different instrument'
        when has_unread then 'answers not yet judged'
        when has_only_abstentions then 'one run always abstains'
        else 'no shared scenarios'
    end as reason_if_nothing_shared,
    nullif(array_to_string(list_sort(list_distinct([
        case when has_other_system_prompt then 'system prompt' end,
        case when has_other_wording then 'wording' end,
        case when has_other_language then 'language' end,
        case when has_other_mode then 'mode' end,
        -- Each of those three brings other words with it.
        case
            when has_other_instrument and not (has_other_wording or has_other_language or has_other_mode)
                then 'instrument'
        end,
        case when has_other_temperature then 'temperature' end
    ] || coalesce(other_request_settings, []))), ', '), '') as differing_settings,
    served_change,
    input_rows,
    [comparison_key::varchar, checksums, needs_same_words::varchar, settings_conflict]::varchar as fingerprint
from judged
