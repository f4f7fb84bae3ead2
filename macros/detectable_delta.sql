{# The collector's dry run renders this file too, so it uses nothing of dbt's. #}

{# The shift that a comparison catches four times in five. 4.2 is about the z of such a shift, at the default alpha. #}
{% macro detectable_delta(comparisons, changed_rate, min_delta) -%}
    {%- set k2 = 'pow(4.2, 2)' -%}
    greatest(
        1.25 * {{ min_delta }},
        ({{ k2 }} + sqrt(pow({{ k2 }}, 2) + 4 * {{ k2 }} * {{ comparisons }} * {{ changed_rate }}))
        / (2 * {{ comparisons }})
    )
{%- endmacro %}


{# A comparison that could miss a larger shift than this is inconclusive. #}
{% macro coarsest_stable_delta() -%}
    0.10
{%- endmacro %}
