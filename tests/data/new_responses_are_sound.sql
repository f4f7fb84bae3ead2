-- The grain and identities of `responses`, on the runs that no finished build has tested yet.
with untested as (
    select build_key from {{ source('meta', 'built') }}
    where relation = 'int_records' and not is_tested
),

-- Only a scenario with several records can hold a response twice.
doubled as (
    select run_key
    from {{ ref('prism_warehouse', 'int_records') }}
    where run_key in (select untested.build_key from untested) and is_repeated and disposition = 'response'
    group by run_key, scenario_key, is_a_first, variant, phase, is_phase_inferred, repeat
    having count(*) > 1
),

inconsistent as (
    select run_key
    from {{ ref('prism_warehouse', 'int_records') }}
    where
        run_key in (select untested.build_key from untested)
        and (
            (chosen is null) = (invalid_reason is null)
            or (chosen <> option_a and chosen <> option_b)
            or (is_scored and (phase <> 'main' or disposition <> 'response'))
        )
)

select run_key, 'a response occurs twice' as fault from doubled
union all
select run_key, 'a response contradicts itself' as fault from inconsistent
