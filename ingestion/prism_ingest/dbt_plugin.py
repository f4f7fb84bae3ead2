"""The name under which profiles.yml, ours and users', finds the dbt plugin."""

from prism_bench.building.plugin import Plugin

__all__ = ["Plugin"]
