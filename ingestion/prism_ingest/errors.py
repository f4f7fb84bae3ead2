"""The documented home of the errors that `prism_ingest.load` raises."""

from prism_core.errors import InputError, PrismError

__all__ = ["InputError", "PrismError"]
