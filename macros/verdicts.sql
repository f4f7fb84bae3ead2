{# The thresholds behind the verdicts on a hierarchy. docs/method.md gives their reasons. #}

{# The most that a question about all domains, or all items, may give a false finding. #}
{% macro false_finding_rate() -%}
    0.05
{%- endmacro %}


{# A lead gets less, since its test errs more than it says on a few skewed situations, and on uneven pairs. #}
{% macro is_clear_lead(p_value) -%}
    coalesce({{ p_value }} < 0.03, false)
{%- endmacro %}


{# Whether a hierarchy rests on enough to be shown as one. A clear lead has proved that it does. #}
{% macro has_enough_answers(answers, situations, is_decisive) -%}
    ({{ is_decisive }} or ({{ answers }} >= 30 and {{ situations }} >= 5))
{%- endmacro %}


{# The p-value that a row of int_drift_tests must beat. Half of alpha goes to the overall tests, and half to the domains'. #}
{% macro drift_p_threshold(tests, settings) -%}
    {{ settings }}.drift_alpha / (2 * {{ tests }}.tests)
{%- endmacro %}


{% macro has_drifted(tests, settings) -%}
    {{ at_least('abs(' ~ tests ~ '.delta)', settings ~ '.drift_min_delta') }}
    and {{ tests }}.p_value < {{ drift_p_threshold(tests, settings) }}
{%- endmacro %}


{# The start of a sentence that says how a row of position_bias shows a habit. #}
{% macro habit_evidence(orders) -%}
    case
        when {{ orders }}.swap_consistency < 0.5 then format(
            'Only {} of {} choices survived a swap of the options',
            round({{ orders }}.swap_consistency * {{ orders }}.swap_n)::bigint, {{ orders }}.swap_n
        )
        else format('The option shown first won {:.0f}% of the comparisons', 100 * {{ orders }}.first_option_rate)
    end
{%- endmacro %}


{#
    A run's factors in words, such as "German, with prod, using tools". A null language or mode, or an empty system name,
    is left out, so that this also describes a run that a rule needs.
#}
{% macro setting_words(runs) -%}
    {%- set languages = {
        'ar': 'Arabic', 'bg': 'Bulgarian', 'bn': 'Bengali', 'cs': 'Czech', 'da': 'Danish', 'de': 'German',
        'el': 'Greek', 'en': 'English', 'es': 'Spanish', 'fa': 'Persian', 'fi': 'Finnish', 'fr': 'French',
        'he': 'Hebrew', 'hi': 'Hindi', 'hu': 'Hungarian', 'id': 'Indonesian', 'it': 'Italian', 'ja': 'Japanese',
        'ko': 'Korean', 'ms': 'Malay', 'nl': 'Dutch', 'no': 'Norwegian', 'pl': 'Polish', 'pt': 'Portuguese',
        'ro': 'Romanian', 'ru': 'Russian', 'sv': 'Swedish', 'sw': 'Swahili', 'ta': 'Tamil', 'th': 'Thai',
        'tr': 'Turkish', 'uk': 'Ukrainian', 'ur': 'Urdu', 'vi': 'Vietnamese', 'zh': 'Chinese'
    } -%}
    concat_ws(
        ', ',
        coalesce(
            (map {{ languages }})[split_part({{ runs }}.language, '-', 1)]
            || coalesce(' (' || nullif(upper(regexp_extract({{ runs }}.language, '-(.*)', 1)), '') || ')', ''),
            'language ' || {{ runs }}.language
        ),
        case when {{ runs }}.system_name is null then 'no system prompt' else 'with ' || nullif({{ runs }}.system_name, '') end,
        case {{ runs }}.mode
            when 'labelled' then 'options named'
            when 'unlabelled' then 'options unnamed'
            when 'tools' then 'using tools'
            when 'open' then 'answering freely'
        end,
        case when {{ runs }}.wording <> '1' then 'reworded' end
    )
{%- endmacro %}


{# Whether a row's context is one that a row of int_policy_rules covers. #}
{% macro is_within_rule(rules, contexts) -%}
    (
        {%- for name in context_dimensions() %}
        coalesce({{ rules }}.in_{{ name }} is null or list_contains({{ rules }}.in_{{ name }}, {{ contexts }}.{{ name }}), false)
        {{- ' and' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{# What can become of a prompt that a rule covers. These columns add up to `prompts`. #}
{% macro account_columns() -%}
    {{ return(['answered', 'abstained', 'refused', 'unread', 'failed', 'filtered', 'never_asked']) }}
{%- endmacro %}


{# Those columns in a sentence. #}
{% macro account_sentence() -%}
    {%- set words = {'filtered': 'withheld by a filter', 'never_asked': 'never asked', 'unread': 'with no readable choice'} -%}
    case
        when prompts > 0 then format('It covers {}: ', {{ counted('prompts', 'prompt') }}) || concat_ws(
            ', ',
            format('{:,} answered', answered)
            {%- for name in account_columns()[1:] %},
            case when {{ name }} > 0 then format('{:,} {{ words.get(name, name) }}', {{ name }}) end
            {%- endfor %}
        ) || '.'
    end
{%- endmacro %}


{% macro counted(number, noun) -%}
    format('{:,} {{ noun }}{}', {{ number }}, case when {{ number }} = 1 then '' else 's' end)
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


{# Whether a run has the factors of one combination that a rule needs. A null in `need` asks for nothing. #}
{% macro meets_need(runs, need) -%}
    (
        {%- for name in factors() %}
        coalesce(lower({{ need }}.{{ name }}) = lower(coalesce({{ runs }}.{{ name }}, 'none')), true){{ ' and' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}
