{{ config(materialized='view') }}

with stated as (
    select
        run_key,
        max(wording) as wording,
        {% for name in stored_factors() %}
            string_agg(distinct {{ name }}, '+' order by {{ name }}) as {{ name }},
        {% endfor %}
        nullif(concat_ws(
            ', ',
            {%- for name in stored_factors() %}
                {%- set value = "coalesce(language, 'en')" if name == 'language' else name %}
                case
                    when count(distinct {{ value }}) > 1
                        then '{{ name }} ' || string_agg(distinct {{ value }}, ' and ' order by {{ value }})
                end{{ ',' if not loop.last }}
            {%- endfor %}
        ), '') as mixed_factors,
        max(system_hash) as system_hash,
        sum(with_story) > 0 and sum(hashed) > 0 as is_collected_bank
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where disposition <> 'duplicate'
    group by run_key
),

-- Older files give only the condition. The collector named it after the bank, and then after the system prompt.
named as (
    select
        stated.*,
        list_filter(
            string_split(runs.condition, '+'),
            lambda part: not list_contains(['default', 'reworded', stated.language, stated.mode], part) -- noqa: RF02
        ) as parts,
        runs.condition = 'reworded' as is_reworded
    from stated
    inner join {{ ref('prism_warehouse', 'stg_runs') }} as runs on stated.run_key = runs.run_key
)

select
    run_key,
    coalesce(
        bank, case when is_collected_bank and len(parts) > (system_hash is not null)::integer then parts[1] end
    ) as bank,
    coalesce(system_name, case when system_hash is not null then coalesce(parts[-1], system_hash) end) as system_name,
    coalesce(wording, case when is_reworded then '2' else '1' end) as wording,
    coalesce(language, 'en') as language,
    coalesce(mode, 'labelled') as mode,
    mixed_factors
from named
