{# A check trips when any of its tests reaches this z. docs/scheduling.md gives the reason. #}
{% macro trip_z() -%}
    3.8
{%- endmacro %}


{# About the net change that a slice with this much noise would trip on four times in five. #}
{% macro change_that_trips(variance) -%}
    {%- set z2 = 'pow(' ~ trip_z() ~ ', 2)' -%}
    {%- set threshold = '(' ~ z2 ~ ' / 6 + sqrt(pow(' ~ z2 ~ ' / 6, 2) + ' ~ z2 ~ ' * ' ~ variance ~ '))' -%}
    ({{ threshold }} + 0.84 * sqrt({{ variance }} + {{ threshold }}))
{%- endmacro %}
