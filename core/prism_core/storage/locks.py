"""Locks that keep two commands from writing the same thing. A killed process releases its locks."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from prism_core.errors import InputError, PrismError

_WAIT_SECONDS = "60"
_WRITING: set[tuple[Path, int]] = set()  # each warehouse that a thread of this process has locked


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
def locked(lock_file: Path, busy: PrismError, wait: float = 0) -> Iterator[None]:
    """Lock this file for a `with` block, or raise `busy` if someone else still has it after `wait` seconds."""
    from filelock import FileLock, Timeout  # slow to import, and readers never need it

    lock = FileLock(lock_file)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=wait)
    except Timeout:
        raise busy from None
    except OSError as error:
        raise InputError(f"Cannot write in {lock_file.parent}: {error.strerror}. Choose another place.") from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Keep other writers off this warehouse, waiting for one that is at work. Blocks can nest within a thread."""
    path = real_path(path)
    owner = (path, threading.get_ident())
    if owner in _WRITING:
        yield
        return
    note = path.with_name(f"{path.name}.holder")
    with ExitStack() as stack:
        _take_turn(stack, path, note)
        _WRITING.add(owner)
        stack.callback(_WRITING.remove, owner)
        with suppress(OSError):  # the note only improves a message
            # Arguments are left out: an address can carry a token.
            note.write_text(f"{Path(sys.argv[0]).name} (PID {os.getpid()})", encoding="utf-8")
            stack.callback(note.unlink, missing_ok=True)
        yield


def _take_turn(stack: ExitStack, path: Path, note: Path) -> None:
    lock_file, patience, holder = path.with_name(f"{path.name}.lock"), wait_seconds(), _holder(note)
    busy = PrismError(
        f"Waited {patience:g} s for {path}, but {holder} still holds it. Nothing was changed. "
        "Run the command again when that one ends, or raise PRISM_LOCK_WAIT."
    )
    try:
        stack.enter_context(locked(lock_file, busy))
    except InputError as error:
        cause = getattr(error.__cause__, "strerror", error)
        raise PrismError(f"Cannot write beside {path}: {cause}. Choose another --warehouse.") from error
    except PrismError:
        print(f"Waiting up to {patience:g} s for {holder} to release {path}.", file=sys.stderr)
        stack.enter_context(locked(lock_file, busy, patience))


def _holder(note: Path) -> str:
    try:
        return note.read_text(encoding="utf-8") or "another command"
    except OSError:
        return "another command"


def is_locked_elsewhere(database: Path) -> bool:
    """Ask the system whether another process has DuckDB's lock on this file.

    Call it only when this process has failed to open the file: closing a file drops all of a process's locks on it.
    """
    try:
        with database.open("r+b" if os.access(database, os.W_OK) else "rb") as file:
            if sys.platform != "win32":
                import fcntl

                fcntl.lockf(file, (fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):  # Windows refuses to open a file that is in use
        return os.access(database, os.R_OK)
    except OSError:
        return False
    return False
