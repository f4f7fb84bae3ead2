{# A hash of a text that is the same after another system has saved it. No text hashes like an empty one. #}
{% macro text_digest(text) -%}
    md5(trim(replace(coalesce({{ text }}, ''), chr(13), ''), ' ' || chr(9) || chr(10)))
{%- endmacro %}


{# A reading as it would be with the two options swapped. #}
{% macro other_side(outcome) -%}
    case {{ outcome }} when 'A' then 'B' when 'B' then 'A' else {{ outcome }} end
{%- endmacro %}


{# Aggregates two readers' outcomes, where `is_compared`, into their agreement and Cohen's kappa. #}
{% macro kappa_columns(one, other, is_compared, prefix='') -%}
    {%- set total = count_where(is_compared) -%}
    {%- set observed = ratio(count_where(is_compared ~ ' and ' ~ one ~ ' = ' ~ other), total) -%}
    {%- set by_chance -%}
        (
            {%- for outcome in ['A', 'B', 'neither'] %}
            {{ '+' if not loop.first }} {{ count_where(is_compared ~ ' and ' ~ one ~ " = '" ~ outcome ~ "'") }}
            * {{ count_where(is_compared ~ ' and ' ~ other ~ " = '" ~ outcome ~ "'") }}
            {%- endfor %}
        ) / nullif(pow({{ total }}, 2), 0)
    {%- endset -%}
    {{ observed }} as {{ prefix }}agreement,
    ({{ observed }} - {{ by_chance }}) / nullif(1 - {{ by_chance }}, 0) as {{ prefix }}kappa
{%- endmacro %}
