"""Builds the marts. The work is in prism_ingest.build, where the loader can reach it too."""

from prism_ingest.build import build, run_dbt

__all__ = ["build", "run_dbt"]
