"""The Great Expectations suites that publish or hold a run, and their Data Docs."""
