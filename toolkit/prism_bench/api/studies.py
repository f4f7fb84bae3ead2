"""The earlier names of `temporary`."""

from prism_bench.api.temporary import TemporaryWarehouse as Study
from prism_bench.api.temporary import decided

__all__ = ["Study", "decided"]
