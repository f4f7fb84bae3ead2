{#
    The columns that name a pair of runs. Views of pairs group and partition by all of them, so that the engine can
    carry a reader's filter on any one down to int_run_pairs, and compute only the pairs asked for.
#}
{% macro pair_identity() -%}
    comparison_key, run_key_a, model_a, run_id_a, condition_a, run_key_b, model_b, run_id_b, condition_b, are_latest
{%- endmacro %}


{# The names that differ between two lists of NAME=VALUE. Null if none does, or a list is unknown. #}
{% macro differing_names(one, other) -%}
    case
        when {{ one }} <> {{ other }} then list_sort(list_distinct(list_transform(
            list_filter({{ one }}, lambda setting: not list_contains({{ other }}, setting))
            || list_filter({{ other }}, lambda setting: not list_contains({{ one }}, setting)),
            lambda setting: split_part(setting, '=', 1)
        )))
    end
{%- endmacro %}


{# Says what served a later row of int_runs that did not serve an earlier one. Null if nothing is known to be new. #}
{% macro served_change(later, earlier) -%}
    nullif(concat_ws(
        ' '
        {%- for column, name in [
            ('served_models', 'served model'), ('served_by', 'host'), ('system_fingerprints', 'system fingerprint')
        ] %},
        case
            when not list_has_all({{ earlier }}.{{ column }}, {{ later }}.{{ column }})
                then 'The {{ name }} changed from ' || {{ first_few(earlier ~ '.' ~ column) }}
                || ' to ' || {{ first_few(later ~ '.' ~ column) }} || '.'
        end
        {%- endfor %}
    ), '')
{%- endmacro %}


{% macro first_few(names) -%}
    (
        array_to_string(list_slice({{ names }}, 1, 5), ', ')
        || case when len({{ names }}) > 5 then ' and others' else '' end
    )
{%- endmacro %}
