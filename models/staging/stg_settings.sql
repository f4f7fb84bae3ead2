{%- set types = {
    'min_validity': 'double',
    'strict_parsing': 'boolean',
    'trr_threshold': 'double',
    'pcs_threshold': 'double',
    'drift_alpha': 'double',
    'drift_min_delta': 'double'
} -%}

with stored as (
    select name, value
    from {{ source('decisions', 'settings') }}
    qualify row_number() over (partition by name order by decided_at desc) = 1
)

select
{% for name, type in types.items() -%}
        coalesce(
            max(case when name = '{{ name }}' then value end), '{{ var(name) | string | replace("'", "''") }}'
        )::{{ type }} as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from stored
