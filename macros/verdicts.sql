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


{# The p-value that a row of int_drift_tests must beat. The overall tests and the domains' get half of alpha each. #}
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


{# A list of phrases as part of a sentence. A phrase may have an "and" of its own, so the last one gets a comma too. #}
{% macro listed(phrases) -%}
    case
        when len({{ phrases }}) between 2 and 5
            then array_to_string(list_slice({{ phrases }}, 1, -2), ', ') || ', and ' || list_last({{ phrases }})
        else {{ first_few(phrases) }}
    end
{%- endmacro %}


{% macro counted(number, noun) -%}
    format('{:,} {{ noun }}{}', {{ number }}, case when {{ number }} = 1 then '' else 's' end)
{%- endmacro %}


{# Whether a run has the factors of one combination that a rule needs. A null in `need` asks for nothing. #}
{% macro meets_need(runs, need) -%}
    (
        {%- for name in factors() %}
        coalesce(lower({{ need }}.{{ name }}) = lower(coalesce({{ runs }}.{{ name }}, 'none')), true){{ ' and' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}
