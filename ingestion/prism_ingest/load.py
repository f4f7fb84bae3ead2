"""The documented name of the Python loader. It lies in prism_bench, since one of its checks runs dbt."""

from prism_bench.building.loading import load
from prism_ingest.options import FileReport, LoadOptions, LoadReport, Rejection

__all__ = ["FileReport", "LoadOptions", "LoadReport", "Rejection", "load"]
