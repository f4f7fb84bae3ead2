"""Measures the models of a config file again, and says whether they have drifted."""

from prism_bench.study.config import Job, read_config
from prism_bench.study.results import Result, Status
from prism_bench.study.rounds import remeasure

__all__ = ["Job", "Result", "Status", "read_config", "remeasure"]
