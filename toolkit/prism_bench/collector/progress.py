"""Shows how far a run is, on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 60


@contextmanager
def progress(done: int, total: int) -> Iterator[Callable[[str], None]]:
    """Yield a function to call after each prompt, with a note to show."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
            task = bar.add_task("", total=total, completed=done)
            yield lambda note: bar.update(task, advance=1, description=note)
        return

    said_at = time.monotonic()

    def advance(note: str) -> None:
        nonlocal done, said_at
        done += 1
        if time.monotonic() - said_at >= _SECONDS_BETWEEN_LINES:
            said_at = time.monotonic()
            print(f"{done:,} of {total:,} prompts; {note}", file=sys.stderr)

    yield advance
