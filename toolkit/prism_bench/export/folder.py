"""Fills a folder with all of an export or none of it, and never touches a file that an export did not write."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from prism_bench.export.options import ExportReport
from prism_core.errors import InputError, PrismError
from prism_core.storage.locks import locked

CARD = "README.md"
METADATA = "croissant.json"

_MANIFEST = ".prism-export"
_DRAFT = ".prism-export.partial"
_LOCK = ".prism-export.lock"
_NOT_CONTENT = (_MANIFEST, _DRAFT, _LOCK, ".DS_Store")


class Draft:
    """An export in the making, in a hidden folder inside its destination."""

    def __init__(self, root: Path) -> None:
        self.folder = root / "files"
        self.scratch = root / "scratch"
        self._checksums: dict[str, str] = {}
        self.folder.mkdir(parents=True)
        self.scratch.mkdir()

    def checksums(self) -> dict[str, str]:
        """Return the SHA-256 of each file so far, by its path in the export. Each file is read once."""
        for name in _contents(self.folder):
            if name not in self._checksums:
                self._checksums[name] = _sha256(self.folder / name)
        return dict(sorted(self._checksums.items()))

    def size(self, name: str) -> int:
        return (self.folder / name).stat().st_size

    def report(self, notes: list[str]) -> ExportReport:
        names = list(self.checksums())
        return ExportReport(len(names), sum(map(self.size, names)), tuple(notes))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def drafting(folder: Path, *, replace: bool) -> Iterator[Draft]:
    """Yield a draft, and move it into the folder if the block ends well."""
    try:
        _check(folder, replace)
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with _alone(folder):
                draft = Draft(folder / _DRAFT)
                yield draft
                _publish(draft, folder, replace)
        finally:
            if is_new and not any(folder.iterdir()):
                folder.rmdir()
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).splitlines()[0]
        advice = "Raise PRISM_MEMORY_LIMIT" if "Memory" in str(cause) else "Free some space or choose another folder"
        raise PrismError(f"Cannot export to {folder}: {cause}. {advice}, and run the command again.") from error


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    busy = PrismError(f"Another export is writing to {folder}. Wait for it, or choose another folder.")
    with ExitStack() as stack:
        stack.enter_context(locked(folder / _LOCK, busy))
        try:
            shutil.rmtree(folder / _DRAFT, ignore_errors=True)  # left by an export that was killed
            yield
        finally:
            shutil.rmtree(folder / _DRAFT, ignore_errors=True)
            stack.close()
            with suppress(OSError):
                (folder / _LOCK).unlink()


def _check(folder: Path, replace: bool) -> list[str]:
    """Return the files of an earlier export that may be replaced, and refuse a folder that holds any others."""
    if not folder.is_dir():
        if folder.exists() or folder.is_symlink():
            raise InputError(f"{folder} is a file. Give a new or empty folder.")
        return []
    manifest = folder / _MANIFEST
    written = manifest.read_text(encoding="utf-8", errors="replace").splitlines() if manifest.is_file() else []
    checksums = {name: checksum for checksum, _, name in (line.partition("  ") for line in written)}
    found = []
    for name in _contents(folder):
        if name not in checksums:
            raise InputError(f"{folder} holds {name}, which no export wrote. Give a new or empty folder.")
        found.append(name)
    if found and not replace:
        raise InputError(f"{folder} holds an earlier export. Replace it with --force, or give another folder.")
    for name in found:
        if (folder / name).is_symlink() or _sha256(folder / name) != checksums[name]:
            raise InputError(f"{folder / name} was changed after it was exported. Move it, or give another folder.")
    return found


def _publish(draft: Draft, folder: Path, replace: bool) -> None:
    """The card and the metadata leave first and arrive last, so a folder that has them is whole."""
    checksums = draft.checksums()
    for name in sorted(_check(folder, replace), key=lambda name: name not in (CARD, METADATA)):
        (folder / name).unlink()
        if "/" in name:
            with suppress(OSError):
                (folder / name).parent.rmdir()
    draft.write(_MANIFEST, "".join(f"{checksum}  {name}\n" for name, checksum in checksums.items()))
    for name in [_MANIFEST, *sorted(checksums, key=lambda name: (name == CARD, name == METADATA))]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft.folder / name).replace(folder / name)


def _contents(folder: Path) -> Iterator[str]:
    for entry in sorted(folder.iterdir()):
        if entry.name in _NOT_CONTENT:
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from (f"{entry.name}/{name}" for name in _contents(entry))
        else:
            yield entry.name


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
