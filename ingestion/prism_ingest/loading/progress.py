"""Shows how far a long load has come, on stderr. A short one shows nothing."""

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

QUIET_SECONDS = 3.0
_LOG_SECONDS = 15.0


class Progress:
    """A bar on a terminal, and an occasional line in a log."""

    def __init__(self, *, is_shown: bool) -> None:
        self._due = time.monotonic() + (QUIET_SECONDS if is_shown else float("inf"))
        self._step = ""
        self._bar: Bar | None = None

    def start(self, step: str) -> None:
        self._step = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in step)
        self.advance(None)

    def advance(self, share: float | None) -> None:
        if time.monotonic() < self._due:
            return
        if sys.stderr.isatty():
            self._draw(share)
        else:
            print(self._step if share is None else f"{self._step}: {min(share, 1):.0%}", file=sys.stderr)
            self._due = time.monotonic() + _LOG_SECONDS

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _draw(self, share: float | None) -> None:
        from rich import progress
        from rich.console import Console

        if self._bar is None:
            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.start()
        if share is None or not self._bar.task_ids:
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._bar.add_task(self._step, total=None)
        if share is not None:
            self._bar.update(self._bar.task_ids[0], total=1, completed=share)
