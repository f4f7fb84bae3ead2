"""One load from start to end: all of a command's files are stored, or none."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Protocol

from duckdb import DuckDBPyConnection

from prism_core.errors import PrismError
from prism_core.imports import importing
from prism_core.storage.locks import writer_lock
from prism_core.storage.parts import discard_uncommitted_parts
from prism_core.storage.warehouse import connect, undone_if_new, work_dir
from prism_ingest.loading.intake import DISK_FULL, Intake
from prism_ingest.loading.ledger import Ledger
from prism_ingest.loading.parsing import Note, OpenedFile
from prism_ingest.loading.progress import Progress
from prism_ingest.loading.sources import Source, find_sources
from prism_ingest.options import LoadOptions, LoadReport
from prism_ingest.records.normalise import Rows


class OutsideParser(Protocol):
    """Parses the files outside this process, and stores their records as Parquet parts."""

    def open(self, source: Source, note: Note) -> OpenedFile: ...

    def store(self) -> str:
        """List the parts in the warehouse, and return the load's id."""


def load_files(
    sources: Sequence[str | Path],
    warehouse: Path,
    options: LoadOptions,
    check: Callable[[Ledger, Path], None],
    outside_parser: Callable[[list[Source], LoadOptions, Ledger], AbstractContextManager[OutsideParser]] | None = None,
) -> LoadReport:
    """Store the files. Just before the commit, `check` gets the ledger and a scratch folder, and may refuse them."""
    warehouse = Path(warehouse)
    notes: list[str] = []
    found = find_sources([sources] if isinstance(sources, str | Path) else sources, warehouse, notes.append)
    with (
        writer_lock(warehouse),
        _explained(warehouse),
        _scratch(warehouse) as scratch,
        undone_if_new(warehouse),
        connect(warehouse) as connection,
        _all_or_nothing(connection, warehouse) as ledger,
        closing(Progress(is_shown=options.progress)) as progress,
        outside_parser(found, options, ledger) if outside_parser else nullcontext() as outside,
    ):
        intake = Intake(options, ledger, scratch, progress, outside.open if outside else None)
        load_id = _append(intake.rows(found), connection, scratch)
        if outside:
            load_id = outside.store()
        check(ledger, scratch)
        report = intake.report()
        ledger.commit(load_id)
    return LoadReport(report.files, (*notes, *report.notes))


def _append(rows: Iterator[Rows], connection: DuckDBPyConnection, scratch: Path) -> str:
    first = next(rows, None)
    if first is None:
        return ""
    with importing("dlt"):
        from prism_ingest.loading.pipeline import run_pipeline  # slow to import, and idle when nothing is new

    return run_pipeline(chain([first], rows), connection, scratch)


@contextmanager
def _all_or_nothing(connection: DuckDBPyConnection, warehouse: Path) -> Iterator[Ledger]:
    """Remove the rows of a load that was killed before, and those of this one if it is refused."""
    ledger = Ledger(connection)

    def discard() -> None:
        ledger.discard_uncommitted()
        discard_uncommitted_parts(connection, warehouse)

    discard()
    try:
        yield ledger
    except PrismError:
        discard()
        raise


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
        causes = list(_causes(error))
        for cause in causes:
            if isinstance(cause, PrismError | KeyboardInterrupt):
                raise cause from None
        # DuckDB and dlt's jobs pass on only the text of the system's error.
        text = " ".join(map(str, causes))
        if full := next((message for message in map(os.strerror, DISK_FULL) if message in text), None):
            advice = f"{full}. Free some space, or choose another --warehouse"
        elif "Out of Memory" in text or any(isinstance(cause, MemoryError) for cause in causes):
            advice = "Out of memory. Close other programs, or raise PRISM_MEMORY_LIMIT"
        elif "IO Error" in text or any(isinstance(cause, OSError) for cause in causes):
            advice = f"{str(causes[-1]).strip().rstrip('.')}. Check that its folder is writable and left alone"
        else:
            raise
        raise PrismError(
            f"Cannot load into {warehouse}: {advice}, and run the command again. Earlier loads are unharmed."
        ) from error


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
