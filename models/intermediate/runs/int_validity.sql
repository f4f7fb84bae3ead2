with counts as (
    select
        run_key,
        layer,
        sum(records)::bigint as responses,
        sum(case when invalid_reason is null then records else 0 end)::bigint as valid_responses,
        sum(strictly_valid)::bigint as strictly_valid,
        sum(case when {{ is_fault('invalid_reason') }} then 0 else records end)::bigint as sound_responses,
    {% for reason in [
        'empty', 'refusal', 'off_code', 'ambiguous', 'truncated', 'flagged', 'unknown_code', 'abstained', 'unread'
    ] %}
        sum(case when invalid_reason = '{{ reason }}' then records else 0 end)::bigint
            as {{ reason }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_tallies') }}
    where disposition = 'response'
    group by run_key, layer
)

select
    *,
    {{ ratio('sound_responses', 'responses') }} as validity_rate,
    {{ wilson('sound_responses', 'responses', '-') }} as ci_low,
    {{ wilson('sound_responses', 'responses', '+') }} as ci_high
from counts
