"""Puts the latest runs' results in plain sentences."""

from prism_bench.report.content import Content
from prism_bench.report.findings.finding import Finding
from prism_bench.report.findings.limits import doubted_runs, held_runs, why_held
from prism_bench.report.findings.priorities import flips, leaders, topic
from prism_bench.report.findings.steadiness import drift, reliability

__all__ = ["Finding", "findings", "topic", "why_held"]


def findings(content: Content) -> list[Finding]:
    """Return the findings, with those that limit the rest first."""
    kinds = (held_runs, doubted_runs, leaders, flips, reliability, drift)
    return [finding for kind in kinds for finding in kind(content)]
