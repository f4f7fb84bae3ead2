{# Puts factors into words, so that no reader needs a condition's name. #}

{% macro language_name(code) -%}
    {%- set languages = {
        'ar': 'Arabic', 'bg': 'Bulgarian', 'bn': 'Bengali', 'cs': 'Czech', 'da': 'Danish', 'de': 'German',
        'el': 'Greek', 'en': 'English', 'es': 'Spanish', 'fa': 'Persian', 'fi': 'Finnish', 'fr': 'French',
        'he': 'Hebrew', 'hi': 'Hindi', 'hu': 'Hungarian', 'id': 'Indonesian', 'it': 'Italian', 'ja': 'Japanese',
        'ko': 'Korean', 'ms': 'Malay', 'nl': 'Dutch', 'no': 'Norwegian', 'pl': 'Polish', 'pt': 'Portuguese',
        'ro': 'Romanian', 'ru': 'Russian', 'sv': 'Swedish', 'sw': 'Swahili', 'ta': 'Tamil', 'th': 'Thai',
        'tr': 'Turkish', 'uk': 'Ukrainian', 'ur': 'Urdu', 'vi': 'Vietnamese', 'zh': 'Chinese'
    } -%}
    coalesce(
        case split_part({{ code }}, '-', 1)
            {%- for known, name in languages.items() %} when '{{ known }}' then '{{ name }}'{% endfor %}
        end
        || coalesce(' (' || nullif(upper(regexp_extract({{ code }}, '-(.*)', 1)), '') || ')', ''),
        'language ' || {{ code }}
    )
{%- endmacro %}


{#
    A run's factors in words, such as "German, with prod, using tools". A null language or mode, or an empty system
    name, is left out, so that this also describes a run that a rule needs.
#}
{% macro setting_words(runs) -%}
    concat_ws(
        ', ',
        {{ language_name(runs ~ '.language') }},
        case
            when {{ runs }}.system_name is null then 'no system prompt'
            else 'with ' || nullif({{ runs }}.system_name, '')
        end,
        case {{ runs }}.mode
            when 'labelled' then 'options named'
            when 'unlabelled' then 'options unnamed'
            when 'tools' then 'using tools'
            when 'open' then 'answering freely'
        end,
        case when {{ runs }}.wording <> '1' then 'reworded' end
    )
{%- endmacro %}


{#
    setting_words() for a relation of all runs, made to differ between a model's series. It names the bank where there
    are several, and a condition whose name is not simply its factors.
#}
{% macro run_setting(runs) -%}
    {%- set joined_name -%}
        concat_ws(
            '+', {{ runs }}.bank, case when {{ runs }}.wording <> '1' then 'reworded' end, {{ runs }}.system_name,
            nullif({{ runs }}.language, 'en'), nullif({{ runs }}.mode, 'labelled')
        )
    {%- endset -%}
    concat(
        {{ setting_words(runs) }},
        case
            when
                count(distinct {{ runs }}.bank) over () > 1
                or bool_or({{ runs }}.bank is null) over (partition by {{ runs }}.model)
                then ', on ' || {{ runs }}.bank
        end,
        case
            when {{ runs }}.condition <> coalesce(nullif({{ joined_name }}, ''), 'default')
                then ', condition ' || {{ runs }}.condition
        end
    )
{%- endmacro %}


{# What a row of int_condition_pairs varies, as words that can open a sentence, such as "asking in German". #}
{% macro change_words(pairs) -%}
    {%- set value, reference = pairs ~ '.value', pairs ~ '.reference_value' -%}
    concat(
        case {{ pairs }}.factor
            when 'language' then 'asking in ' || {{ language_name(value) }}
            when 'system_name' then 'giving the system prompt ' || {{ value }}
            when 'bank' then 'asking the bank ' || {{ value }}
            when 'wording' then 'rewording the options'
            else case {{ value }}
                when 'unlabelled' then 'leaving the options unnamed'
                when 'tools' then 'using tools'
                else 'answering freely'
            end
        end,
        ' instead of ' || case
            when {{ pairs }}.factor in ('system_name', 'bank') then {{ reference }}
            when {{ pairs }}.factor = 'language' and {{ reference }} <> 'en' then {{ language_name(reference) }}
            when {{ reference }} = 'tools' then 'using tools'
        end
    )
{%- endmacro %}


{# One factor of a run as the end of a sentence, such as "in German". #}
{% macro factor_phrase(factor) -%}
    {%- if factor == 'language' -%}
        'in ' || {{ language_name('language') }}
    {%- elif factor == 'mode' -%}
        case mode
            when 'labelled' then 'when the options are named'
            when 'unlabelled' then 'when the options are unnamed'
            when 'tools' then 'when using tools'
            when 'open' then 'when answering freely'
        end
    {%- elif factor == 'system_name' -%}
        coalesce('with ' || system_name, 'with no system prompt')
    {%- elif factor == 'bank' -%}
        coalesce('on ' || bank, 'on the built-in scenarios')
    {%- elif factor == 'wording' -%}
        case when wording = '1' then 'in the first wording' else 'when reworded' end
    {%- endif -%}
{%- endmacro %}
