select
    runs.model,
    runs.run_id,
    validity.layer,
    validity.responses,
    validity.valid_responses,
    validity.validity_rate,
    validity.ci_low,
    validity.ci_high,
    {{ ratio('validity.strictly_valid', 'validity.responses') }} as strict_validity_rate,
    validity.empty,
    validity.refusal,
    validity.off_code,
    validity.ambiguous,
    validity.flagged,
    validity.unknown_code,
    validity.truncated,
    validity.abstained,
    validity.unread
from {{ ref('prism_warehouse', 'int_validity') }} as validity
inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on validity.run_key = runs.run_key
