"""Moved to prism_ingest.values."""

from prism_ingest.values import *  # noqa: F403
