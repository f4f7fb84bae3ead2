"""The HTML report and the static figures. Both show the marts' numbers and compute no metric."""

from prism_bench.report.figures import write_figures
from prism_bench.report.page import write_report

__all__ = ["write_figures", "write_report"]
