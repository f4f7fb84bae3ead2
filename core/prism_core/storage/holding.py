"""The earlier name of `kept_open`."""

from prism_core.storage.kept_open import kept_open as hold

__all__ = ["hold"]
