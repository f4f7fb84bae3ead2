{# A condition that keeps the keys being built. It is true of every row outside the by_key materialization. #}
{% macro in_batch(column='run_key') -%}
    {{ column }} is not null /* in this batch */
{%- endmacro %}


{# Keys go in as literals, so that the engine skips the row groups of other runs. #}
{% macro narrow_to_batch(sql, keys) -%}
    {{ sql | replace('is not null /* in this batch */', 'in (' ~ keys ~ ')') }}
{% endmacro %}
