"""The Great Expectations suites that publish or hold a run, and their Data Docs."""

from prism_bench.building.quality.imports import import_great_expectations

import_great_expectations()
