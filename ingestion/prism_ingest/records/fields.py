"""Moved to prism_ingest.fields."""

from prism_ingest.fields import *  # noqa: F403
