"""A user's own scenarios: read (`rows`), resolved (`dilemmas`), checked for doubts (`notes`) and worded (`words`)."""

from prism_bench.instrument.bank.asking import Bank

__all__ = ["Bank"]
