select
    runs.model,
    runs.run_id,
    checks.check_name,
    checks.subject,
    checks.expectation,
    checks.success,
    checks.observed,
    checks.threshold,
    checks.detail,
    checks.cause,
    checks.next_step
from {{ ref('prism_warehouse', 'int_checks') }} as checks
inner join {{ ref('prism_warehouse', 'int_runs') }} as runs on checks.run_key = runs.run_key
