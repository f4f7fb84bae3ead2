"""Turns one file into asking, building, checking and a report: once (`running`), or on a schedule (`rounds`)."""

from prism_bench.study.config import read_config
from prism_bench.study.jobs import Job
from prism_bench.study.results import Result, Status
from prism_bench.study.rounds import remeasure

__all__ = ["Job", "Result", "Status", "read_config", "remeasure"]
