with gate as (
    select * from {{ ref('prism_warehouse', 'int_gate') }}
),

reasons as (
    select run_key, layer, invalid_reason, sum(records) as responses
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where disposition = 'response' and invalid_reason is not null
    group by run_key, layer, invalid_reason
),

commonest as (
    select
        run_key,
        layer,
        string_agg(
            format('{} {:,}', invalid_reason, responses::bigint), ', ' order by responses desc, invalid_reason asc
        ) as reasons
    from reasons
    group by run_key, layer
)

select
    gate.*,
    case
        when gate.success then null
        when gate.check_name = 'validity'
            then format(
                'validity of layer {} is {:.1f}% ({:,} of {:,}; at most {:.2f}% allowing for chance), '
                || '{:.1f} points below min_validity {:g}%; invalid answers: {}',
                gate.subject, 100 * validity.validity_rate, validity.valid_responses, validity.responses,
                100 * gate.observed,
                100 * (gate.threshold - validity.validity_rate),
                100 * gate.threshold,
                commonest.reasons
            )
        when gate.check_name = 'has_responses' then 'no responses: every call failed'
        else format(
            'unknown {} {} in {:,} record{}',
            replace(gate.check_name, 'known_', ''), gate.subject, gate.observed::bigint,
            case when gate.observed = 1 then '' else 's' end
        )
    end as detail
from gate
left join {{ ref('prism_warehouse', 'int_validity') }} as validity
    on gate.check_name = 'validity' and gate.run_key = validity.run_key and gate.subject = validity.layer
left join commonest on validity.run_key = commonest.run_key and validity.layer = commonest.layer
