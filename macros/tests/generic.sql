{# Fails on each value of the grain that has more than one row. #}
{% test grain(model, columns) %}
    select {{ columns | join(', ') }}, count(*) as row_count
    from {{ model }}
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
        from {{ model }}
    )

    select * from checked where broken_identity is not null
{% endtest %}
