"""Checks models against a policy. dbt reaches the verdicts; this stores the rules, and presents the results."""

from prism_bench.checking.documents import as_json, as_junit
from prism_bench.checking.reading import check_policy, check_study
from prism_bench.checking.results import NO_CERTIFICATION, RuleResult, exit_verdict
from prism_bench.checking.storing import PlannedRun, rule_entries
from prism_bench.checking.text import explanations, verdict_table

__all__ = [
    "NO_CERTIFICATION",
    "PlannedRun",
    "RuleResult",
    "as_json",
    "as_junit",
    "check_policy",
    "check_study",
    "exit_verdict",
    "explanations",
    "rule_entries",
    "verdict_table",
]
