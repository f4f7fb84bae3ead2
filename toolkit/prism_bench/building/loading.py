"""Loads files on this machine, with the one check that needs a build."""

from collections.abc import Sequence
from pathlib import Path

from prism_bench.building.default_run import refuse_changed_answers
from prism_ingest.loading.transaction import load_files
from prism_ingest.options import LoadOptions, LoadReport

NO_OPTIONS = LoadOptions()


def load(sources: Sequence[str | Path], warehouse: Path, options: LoadOptions = NO_OPTIONS) -> LoadReport:
    """Load files, folders, globs and http(s) addresses, creating the warehouse if need be.

    Raises InputError if any of them cannot be read, and PrismError if the warehouse cannot be written.
    Either way, and also if the process is killed, nothing is stored.
    """
    return load_files(sources, warehouse, options, refuse_changed_answers)
