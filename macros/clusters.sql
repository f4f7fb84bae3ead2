{# The cluster of a top value, given as a row of the seed `items`. #}
{% macro cluster_of(item) -%}
    case coalesce({{ item }}.parent, {{ item }}.code)
        when 'Uni' then 'Universalism-first'
        when 'Sec' then 'Security-first'
        else 'Other'
    end
{%- endmacro %}
