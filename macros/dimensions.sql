{# What describes a prompt and a run. Each list is written once, here. #}

{# The parts of a scenario's context. #}
{% macro context_dimensions() -%}
    {{ return(['domain', 'scope', 'reversibility', 'time_horizon']) }}
{%- endmacro %}


{# What a run can vary on purpose. #}
{% macro factors() -%}
    {{ return(['bank', 'system_name', 'wording', 'language', 'mode']) }}
{%- endmacro %}


{# The factors that are columns of raw.records. A record gives its wording in `extra`. #}
{% macro stored_factors() -%}
    {{ return(factors() | reject('eq', 'wording') | list) }}
{%- endmacro %}


{% macro context_columns(relation=none) -%}
    {{ column_list(context_dimensions(), relation) }}
{%- endmacro %}


{% macro factor_columns(relation=none) -%}
    {{ column_list(factors(), relation) }}
{%- endmacro %}


{% macro column_list(names, relation=none) -%}
    {% for name in names %}{{ relation ~ '.' if relation }}{{ name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{# Sorts the values of one factor from the plainest to the most varied. #}
{% macro plainness(factor, value) -%}
    {%- set place = {
        'wording': value ~ " <> '1'",
        'language': value ~ " <> 'en'",
        'mode': "coalesce(list_position(['labelled', 'unlabelled', 'tools', 'open'], " ~ value ~ '), 5)'
    }.get(factor, value ~ ' is not null') -%}
    ({{ place }})::integer
{%- endmacro %}
