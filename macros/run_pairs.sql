{# Why two rows of int_published_runs cannot be compared, whatever they answered; null where they can. #}
{% macro why_not_comparable(one, other) -%}
    case
        when coalesce({{ one }}.instrument, '') <> coalesce({{ other }}.instrument, '') then 'different instrument'
        when {{ one }}.temperatures <> {{ other }}.temperatures then 'different temperature'
    end
{%- endmacro %}


{# What by_key needs to build two rows of int_published_runs as one unit. #}
{% macro run_pair_columns(one, other) -%}
    ({{ one }}.run_key::bigint << 32) + {{ other }}.run_key as comparison_key,
    concat_ws(' ', {{ one }}.checksum, {{ other }}.checksum, {{ why_not_comparable(one, other) }}) as fingerprint,
    2000 as weight
{%- endmacro %}
