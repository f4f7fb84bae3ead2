"""The `prism` command."""

from prism_bench.cli.app import app, main

__all__ = ["app", "main"]
