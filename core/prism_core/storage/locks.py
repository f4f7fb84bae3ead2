"""One writer at a time, for the whole of a command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from prism_core.errors import InputError, PrismError

_WAIT_SECONDS = "60"


def wait_seconds() -> float:
    """Return how long to wait for a warehouse that someone else holds."""
    given = os.environ.get("PRISM_LOCK_WAIT", _WAIT_SECONDS)
    with suppress(ValueError):
        if float(given) >= 0:
            return float(given)
    raise InputError(f"PRISM_LOCK_WAIT is {given!r}. Set it to a number of seconds, such as 300.")


def real_path(path: Path) -> Path:
    """Return the file that a warehouse's path leads to, whether or not it exists yet."""
    target = Path(os.path.realpath(path))
    if os.path.islink(target):  # noqa: PTH114 (Path.is_symlink raises in a folder that we may not read)
        raise InputError(f"{path} is a link that leads back to itself. Mend it, or choose another --warehouse.")
    return target


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Keep other writers off this warehouse. Blocks can nest, and a killed process releases the lock."""
    from filelock import FileLock, Timeout

    path = real_path(path)
    lock = FileLock(path.with_name(f"{path.name}.lock"), is_singleton=True)
    note = path.with_name(f"{path.name}.holder")
    patience = wait_seconds()
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting up to {patience:g} s for {_holder(note)} to release {path}.", file=sys.stderr)
            lock.acquire(timeout=patience)
    except Timeout as error:
        raise PrismError(
            f"Waited {patience:g} s for {path}, but {_holder(note)} still holds it. Nothing was changed. "
            "Run the command again when that one ends, or raise PRISM_LOCK_WAIT."
        ) from error
    except OSError as error:
        raise PrismError(f"Cannot write beside {path}: {error.strerror}. Choose another --warehouse.") from error
    try:
        with suppress(OSError):  # the note only improves a message
            # Arguments are left out: an address can carry a token.
            note.write_text(f"{Path(sys.argv[0]).name} (PID {os.getpid()})", encoding="utf-8")
        yield
    finally:
        if lock.lock_counter == 1:
            note.unlink(missing_ok=True)
        lock.release()


def _holder(note: Path) -> str:
    try:
        return note.read_text(encoding="utf-8") or "another command"
    except OSError:
        return "another command"
