"""What the report reads from the marts: one query for each table in the page.

They run beside the table `chosen`, whose flags selection.py explains. `$domain` is the one domain wanted, or null. In
every table the domain `ALL` means all domains pooled, and `ci_low` and `ci_high` are the situation interval.
"""

from prism_bench.report.queries.changes import CHANGES
from prism_bench.report.queries.lookups import (
    BASELINES,
    CROSS_LAYER,
    DIFFERENCES,
    EXAMPLES,
    RUNS,
    TURNED,
    WHY_NOT_COMPARABLE,
)
from prism_bench.report.queries.policy import POLICY
from prism_bench.report.queries.quality import QUALITY
from prism_bench.report.queries.results import BREAKDOWNS, RESULTS

# What only the page needs, beyond the RESULTS that the static figures share.
DETAILS = BREAKDOWNS | CHANGES | POLICY | QUALITY

__all__ = [
    "BASELINES",
    "CROSS_LAYER",
    "DETAILS",
    "DIFFERENCES",
    "EXAMPLES",
    "RESULTS",
    "RUNS",
    "TURNED",
    "WHY_NOT_COMPARABLE",
]
