select
    runs.model,
    runs.run_id,
    checks.check_name,
    checks.subject,
    checks.expectation,
    checks.success,
    checks.observed,
    checks.threshold,
    checks.detail
from {{ ref('int_checks') }} as checks
inner join {{ ref('int_runs') }} as runs on checks.run_key = runs.run_key
