"""Loads response files into the warehouse: all of a command's files, or none."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

import duckdb

from prism_ingest.errors import PrismError
from prism_ingest.intake import Intake
from prism_ingest.ledger import Ledger
from prism_ingest.locks import writer_lock
from prism_ingest.options import FileReport, LoadOptions, LoadReport, Rejection
from prism_ingest.progress import Progress
from prism_ingest.sources import find_sources
from prism_ingest.warehouse import attach, work_dir

__all__ = ["FileReport", "LoadOptions", "LoadReport", "Rejection", "load"]

_NO_OPTIONS = LoadOptions()


def load(sources: Sequence[str | Path], warehouse: Path, options: LoadOptions = _NO_OPTIONS) -> LoadReport:
    """Load files, folders, globs and http(s) addresses, creating the warehouse if need be.

    Raises InputError if any of them cannot be read, and PrismError if the warehouse cannot be written.
    Either way, and also if the process is killed, nothing is stored.
    """
    warehouse = Path(warehouse)
    notes: list[str] = []
    found = find_sources([sources] if isinstance(sources, str | Path) else sources, warehouse, notes.append)
    with (
        writer_lock(warehouse),
        _explained(warehouse),
        _scratch(warehouse) as scratch,
        closing(duckdb.connect()) as connection,
        closing(Progress(is_shown=options.progress)) as progress,
    ):
        is_new = not warehouse.exists()
        if not is_new:
            attach(connection, warehouse)
        ledger = Ledger(None if is_new else connection)
        if not is_new:
            ledger.discard_uncommitted(connection)
        intake = Intake(options, ledger, scratch, progress)
        rows = intake.rows(found)
        if first := next(rows, None):
            from prism_ingest.pipeline import open_pipeline

            with open_pipeline(scratch, connection) as pipeline:
                pipeline.extract(chain([first], rows))
                progress.start(f"Storing {sum(file.records for file in ledger.new_files):,} records")
                if is_new:
                    attach(connection, warehouse)
                ledger.commit(connection, pipeline.load())
    report = intake.report()
    return LoadReport(report.files, (*notes, *report.notes))


@contextmanager
def _scratch(warehouse: Path) -> Iterator[Path]:
    parent = work_dir(warehouse.absolute())
    for abandoned in parent.glob("load-*"):  # by a killed load, since we hold the lock
        shutil.rmtree(abandoned, ignore_errors=True)
    parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix="load-", dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    finally:
        with suppress(OSError):
            parent.rmdir()


@contextmanager
def _explained(warehouse: Path) -> Iterator[None]:
    """Find our own error, or the machine's, inside the ones that dlt wraps round it."""
    try:
        yield
    except PrismError:
        raise
    except Exception as error:
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, PrismError):
                raise cause from None
            cause = cause.__cause__ or cause.__context__
        raise
