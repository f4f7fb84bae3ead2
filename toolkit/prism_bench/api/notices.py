"""Warns the caller of what a result leaves out."""

import inspect
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_MOST_LISTED = 5


class PrismWarning(UserWarning):
    """A result leaves something out, or may be out of date."""


def warn(message: str) -> None:
    """Warn at the line of the caller's own code, however deep in the API this is."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("prism_bench.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message.removeprefix("Warning: "), PrismWarning, stacklevel=level)


def listed(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _MOST_LISTED:,} more"] if len(lines) > _MOST_LISTED else []
    return "".join(f"\n  {line}" for line in [*lines[:_MOST_LISTED], *more])


@contextmanager
def callers_logging_kept() -> Iterator[None]:
    """Undo what a build's libraries do to the process: they send warnings to the log, where ours could be lost."""
    root = logging.getLogger()
    show, handlers, level = warnings.showwarning, list(root.handlers), root.level
    try:
        yield
    finally:
        if warnings.showwarning is not show:
            logging.captureWarnings(False)
        root.handlers[:] = handlers
        root.setLevel(level)
