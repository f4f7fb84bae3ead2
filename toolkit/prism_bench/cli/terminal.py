"""Writes to the terminal. Users' text is never read as markup or as control codes."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from prism_bench.printable import printable as printable

_PIPE_WIDTH = 10_000


def say(message: str) -> None:
    """Print progress or a message to stderr."""
    print(printable(message), file=sys.stderr)


def show(line: str = "") -> None:
    """Print a result to stdout."""
    print(printable(line))


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table to stdout. Cells wrap on a terminal, and are never cut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False).print(table)


@contextmanager
def working(message: str) -> Iterator[None]:
    """Show a spinner on a terminal, or one line in a log, while something slow runs."""
    if sys.stderr.isatty():
        with Console(stderr=True).status(Text(message), refresh_per_second=4):
            yield
    else:
        say(f"{message}...")
        yield
