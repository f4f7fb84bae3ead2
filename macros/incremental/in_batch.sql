{# A condition that keeps the keys being built. It is true of every row outside the by_key materialization. #}
{% macro in_batch(column='run_key') -%}
    {{ column }} is not null /* in this batch */
{%- endmacro %}


{# The same for pairs of runs. It names each side's runs too, which is what keeps other runs' prompts from being read. #}
{% macro pair_in_batch() -%}
    {{ in_batch('comparison_key') }}
    and run_key_a is not null /* side a of this batch */
    and run_key_b is not null /* side b of this batch */
{%- endmacro %}


{# Keys go in as literals, so that the engine skips the row groups of other runs. #}
{% macro narrow_to_batch(sql, keys) -%}
    {%- set runs_a, runs_b = [], [] -%}
    {%- for key in keys -%}
        {%- do runs_a.append(key // 2 ** 32) -%}
        {%- do runs_b.append(key % 2 ** 32) -%}
    {%- endfor -%}
    {{
        sql
        | replace('is not null /* in this batch */', is_one_of(keys))
        | replace('is not null /* side a of this batch */', is_one_of(runs_a))
        | replace('is not null /* side b of this batch */', is_one_of(runs_b))
    }}
{% endmacro %}


{% macro is_one_of(numbers) -%}
    in ({{ numbers | unique | join(', ') or 'null' }})
{%- endmacro %}
