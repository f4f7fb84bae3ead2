"""Copies the marts to where a team's tools can read them: a DuckDB file, a Parquet folder or PostgreSQL."""

from prism_bench.publish.publication import PublishReport, publish
from prism_bench.publish.target import Target

__all__ = ["PublishReport", "Target", "publish"]
