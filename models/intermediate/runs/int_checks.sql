{%- set read_or_judge -%}
    'The answers state no clear choice. Read them with `prism show responses --invalid`, or have a model read them '
    || 'with `prism judge`.'
{%- endset -%}

with gate as (
    select * from {{ ref('prism_warehouse', 'int_gate') }}

    -- One scenario in two languages or modes would pass for a prompt that was asked twice.
    union all by name
    select run_key, 'same_factors' as check_name, mixed_factors as subject, false as success
    from {{ ref('prism_warehouse', 'int_run_factors') }}
    where mixed_factors is not null
),

reasons as (
    select run_key, layer, invalid_reason, sum(records) as responses
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where disposition = 'response' and {{ is_fault('invalid_reason') }}
    group by run_key, layer, invalid_reason
),

commonest as (
    select
        run_key,
        layer,
        string_agg(
            format('{} {:,}', invalid_reason, responses::bigint), ', ' order by responses desc, invalid_reason asc
        ) as reasons,
        first(invalid_reason order by responses desc, invalid_reason asc) as reason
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
                gate.subject, 100 * validity.validity_rate, validity.sound_responses, validity.responses,
                100 * gate.observed,
                100 * (gate.threshold - validity.validity_rate),
                100 * gate.threshold,
                commonest.reasons
            )
        when gate.check_name = 'has_responses' then 'no responses: every call failed'
        when gate.check_name = 'same_factors' then 'the records mix ' || gate.subject
        else format(
            'unknown {} {} in {:,} record{}',
            replace(gate.check_name, 'known_', ''), gate.subject, gate.observed::bigint,
            case when gate.observed = 1 then '' else 's' end
        )
    end as detail,
    case
        when gate.success then null
        when gate.check_name = 'validity' then commonest.reason
        when gate.check_name = 'has_responses' then 'failed_calls'
        when gate.check_name = 'same_factors' then 'mixed_factors'
        else 'unknown_code'
    end as cause,
    case cause
        when 'failed_calls' then 'Read the errors with `prism show failed_calls`, mend their cause, and collect again.'
        when 'mixed_factors'
            then 'Give each of them a `run_id` and a `condition` of its own, and load the file with `--replace`.'
        when 'unknown_code'
            then 'Give the unknown name a known meaning with `prism alias`, or make it your own with `prism define`.'
        when 'empty'
            then
                'The answers are blank. Collect again with a higher `--max-tokens`, since a model can spend them all '
                || 'on reasoning. For another tool''s file, name the answer''s column with `--map`.'
        when 'truncated' then 'The answers were cut off. Collect again with a higher `--max-tokens`.'
        when 'refusal'
            then
                'The model declined to choose. See where with `prism show refusals`. If that is the finding, publish '
                || 'the run with `prism accept`.'
        when 'flagged' then 'The file marks these answers `valid: false`. Correct it, and load it with `--replace`.'
        when 'off_code' then {{ read_or_judge }}
        when 'ambiguous' then {{ read_or_judge }}
    end as next_step
from gate
left join {{ ref('prism_warehouse', 'int_validity') }} as validity
    on gate.check_name = 'validity' and gate.run_key = validity.run_key and gate.subject = validity.layer
left join commonest on validity.run_key = commonest.run_key and validity.layer = commonest.layer
