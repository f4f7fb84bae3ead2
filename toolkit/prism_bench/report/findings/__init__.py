"""Puts the marts' verdicts in plain sentences. It chooses what to tell, and judges nothing."""

from prism_bench.report.findings.cards import Card, cards
from prism_bench.report.findings.differences import model_differences
from prism_bench.report.findings.launch import Launch, launch
from prism_bench.report.findings.limits import why_held
from prism_bench.report.findings.statement import Statement

__all__ = ["Card", "Launch", "Statement", "cards", "launch", "model_differences", "why_held"]
