"""The Great Expectations suites that publish or hold a run, and their Data Docs."""

from prism_core.imports import importing

with importing("great_expectations"):
    import great_expectations  # noqa: F401
