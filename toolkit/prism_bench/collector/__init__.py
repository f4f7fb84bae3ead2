"""Asks a model the instrument's prompts, and keeps its answers in a response file."""

from prism_bench.collector.run import Outcome, collect
from prism_bench.collector.settings import Limits, Settings

__all__ = ["Limits", "Outcome", "Settings", "collect"]
