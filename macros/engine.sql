{# The engine-specific SQL of the models that touch every response. #}

{# A 64-bit key, compared only within one run and one build. #}
{% macro key_of(columns) -%}
    hash({{ columns }})
{%- endmacro %}


{# Folds case, spaces and punctuation out of a name. It is Python and exists only inside dbt, so no view may call it. #}
{% macro spelling_key(text) -%}
    spelling_key(({{ text }})::varchar)
{%- endmacro %}


{% macro is_blank(text) -%}
    not regexp_matches(coalesce({{ text }}, ''), '\S')
{%- endmacro %}


{# Unlike DuckDB's count_if, this is 0 over no rows and fits a bigint. #}
{% macro count_where(condition) -%}
    count(case when {{ condition }} then 1 end)
{%- endmacro %}
