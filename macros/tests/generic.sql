{# Fails on each value of the grain that has more than one row. #}
{% test grain(model, columns) %}
    select {{ columns | join(', ') }}, count(*) as row_count
    from {{ prism_warehouse.tested_relation(model) }}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}


{# Fails on each row where a condition is not true. A null is not true, so conditions say where they allow one. #}
{% test identities(model, conditions) %}
    with checked as (
        select
            *,
            case
                {%- for condition in conditions %}
                when ({{ condition }}) is not true then '{{ condition | replace("'", "''") }}'
                {%- endfor %}
            end as broken_identity
        from {{ prism_warehouse.tested_relation(model) }}
    )

    select * from checked where broken_identity is not null
{% endtest %}


{# dbt finds a test's model by its name alone, so a project that installs ours could put its own `runs` in its place. #}
{% macro tested_relation(given) %}
    {% set kind, name = model.file_key_name.split('.', 1) %}
    {{ return(get_where_subquery(ref(model.package_name, name)) if kind in ('models', 'seeds') else given) }}
{% endmacro %}
